"""Which vendor is behind an endpoint, for the few that need something of their own."""

from urllib.parse import urlsplit

from ...model.settings import Provider

_DOMAINS = {
    "api.openai.com": "openai",
    "openai.azure.com": "azure",
    "services.ai.azure.com": "azure",
    "cognitiveservices.azure.com": "azure",
    "openrouter.ai": "openrouter",
    "generativelanguage.googleapis.com": "gemini",
    "api.groq.com": "groq",
    "api.deepseek.com": "deepseek",
}


def vendor(provider: Provider) -> str:
    """By the endpoint's domain. Behind a gateway or on the user's own machine, by the provider's name."""
    address = urlsplit(provider.endpoint)
    for domain, name in _DOMAINS.items():
        if f".{address.hostname}".endswith(f".{domain}"):
            return name
    return "ollama" if address.netloc.endswith(":11434") else provider.name.lower()
