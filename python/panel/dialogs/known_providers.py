"""Providers to start from. The first is the suggestion for a new user."""

from ...model.settings import Provider

PROVIDERS = (
    Provider("OpenRouter", "https://openrouter.ai/api/v1", "anthropic/claude-haiku-4.5"),
    Provider("OpenAI", "https://api.openai.com/v1"),
    Provider("Azure", "https://RESOURCE.openai.azure.com/openai/v1"),
    Provider("Anthropic", "https://api.anthropic.com/v1"),
    Provider("Gemini", "https://generativelanguage.googleapis.com/v1beta/openai"),
    Provider("Groq", "https://api.groq.com/openai/v1"),
    Provider("DeepSeek", "https://api.deepseek.com/v1"),
    Provider("Ollama", "http://localhost:11434/v1"),
    Provider("LM Studio", "http://localhost:1234/v1"),
    Provider("llama.cpp", "http://localhost:8080/v1"),
)
