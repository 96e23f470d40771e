import asyncio
import json
import os
import re
import socket
import threading
from pathlib import Path

import pytest

from calc_agent.agent.messages import Call, Prompt, Said
from calc_agent.agent.prompting import prefix
from calc_agent.agent.providers.failures import Failure, Garbled, Overflow
from calc_agent.agent.providers.model import Model
from calc_agent.model.settings import Provider, Settings
from rig.endpoint import Raw, Says

QUESTION = [Said("user", "Hello?")]
RECORDINGS = sorted(Path(os.environ.get("CALC_AGENT_TEST_DATA", "-"), "provider_streams").glob("*.json"))
FAILURES = {
    "deepseek_context_overflow": (Overflow, "context window"),
    "deepseek_forced_tool_choice_400": (Failure, "refused the request.*tool_choice"),
    "groq_tool_use_failed_400": (Garbled, "missing properties"),
    "groq_tool_use_failed_stream": (Garbled, "missing properties"),
    "llamacpp_context_overflow": (Overflow, "context window"),
    "llamacpp_no_jinja": (Failure, "--jinja"),
    "openai_context_overflow": (Overflow, "context window"),
    "openai_responses_400_edited_history": (Failure, "refused the request"),
    "openai_responses_stream_error": (Failure, "no credit"),
    "openrouter_429": (Failure, "limiting requests"),
    "openrouter_context_overflow": (Overflow, "context window"),
    "openrouter_midstream_error": (Failure, "Token limit reached"),
}


def reply(endpoint, name="Mine", model="small", history=QUESTION, tools=(), **more):
    model = Model(Provider(name, endpoint.url, model), "a-secret-key", **more)
    return asyncio.run(model.reply(Prompt("Be brief.", history, list(tools)))).said


def stream(*deltas, end='data: {"choices": [{"delta": {}, "finish_reason": "stop"}]}\n\n'):
    return Raw("".join(f"data: {json.dumps({'choices': [{'delta': delta}]})}\n\n" for delta in deltas) + end)


def answered(said):
    return [said, *(Said("tool", "42", call_id=call.id) for call in said.calls)]


def recorded_calls(request):
    """The calls of the last reply, as the client that made the recording read them."""
    last = [message for message in request["messages"] if message["role"] == "assistant"][-1]
    return [(each["function"]["name"], json.loads(each["function"]["arguments"])) for each in last["tool_calls"]]


@pytest.mark.parametrize("path", RECORDINGS, ids=lambda path: path.stem)
def test_a_recorded_conversation_replays(endpoint, path):
    exchanges, history = json.loads(path.read_text())["exchanges"], list(QUESTION)
    name = "OpenAI" if exchanges[0]["api"] == "responses" else path.stem.partition("_")[0].replace("openai", "Mine")
    name = "Mine" if name == "azure" else name
    for exchange, following in zip(exchanges, [*exchanges[1:], {}], strict=True):
        body = exchange["body"]
        endpoint.replies[:] = [Raw(body, exchange["status"], exchange["content_type"])] * 3
        if exchange["status"] != 200 or '"error":{' in body:
            with pytest.raises(FAILURES[path.stem][0], match=FAILURES[path.stem][1]):
                reply(endpoint, name, history=history)
            if exchange["status"] == 429:
                return  # The other two exchanges are the retries.
            continue
        said = reply(endpoint, name, history=history)
        assert said.text or said.calls
        assert all(call.id and call.name for call in said.calls) and len({call.id for call in said.calls}) == len(
            said.calls
        )
        cut = [bool(call.problem) for call in said.calls]
        assert cut == [False] * (len(cut) - 1) + [True] if "truncated" in path.stem else not any(cut)
        if said.calls and "messages" in (following.get("request") or {}):
            assert [(call.name, call.arguments) for call in said.calls] == recorded_calls(following["request"])
        history += answered(said) if said.calls else [said, *QUESTION]

        follow_up = Model(Provider(name, endpoint.url, "small"), "").body(Prompt("", history))
        elsewhere = json.dumps(Model(Provider(name, endpoint.url, "other"), "").body(Prompt("", history)))
        assert "OPAQUE" not in elsewhere and all(call.id in elsewhere for call in said.calls)
        if said.calls and (opaque := re.findall(r"OPAQUE_[0-9]+", body)):
            assert opaque[-1] in json.dumps(follow_up)
        if (
            said.calls
            and "messages" in (following.get("request") or {})
            and path.stem.startswith(("deepseek", "openr"))
        ):
            theirs = next(each for each in following["request"]["messages"] if each["role"] == "assistant")
            ours = next(each for each in follow_up["messages"] if each["role"] == "assistant")
            assert ours.get("reasoning_content") == theirs.get("reasoning_content")
            # One recording client lost the first fragment of the text.
            for part, their_part in zip(
                ours.get("reasoning_details", []), theirs.get("reasoning_details", []), strict=False
            ):
                assert all(part.get(key, "").endswith(their_part.get(key, "")) for key in ("text", "data", "signature"))


def test_every_recording_is_replayed(data):
    assert len(RECORDINGS) == len(list((data / "provider_streams").glob("*.json"))) >= 44


def test_gemini_calls_without_ids_stay_apart_and_keep_their_signature(endpoint):
    signature = {"google": {"thought_signature": "signed"}}
    first = {"id": "", "function": {"name": "read", "arguments": '{"range": "A1"}'}, "extra_content": signature}
    second = {"id": "", "function": {"name": "read", "arguments": '{"range": "B1"}'}}
    endpoint.script(stream({"tool_calls": [first]}, {"tool_calls": [second]}), "Done.", "Done.")
    said = reply(endpoint, "Gemini")
    assert [call.arguments for call in said.calls] == [{"range": "A1"}, {"range": "B1"}]
    reply(endpoint, "Gemini", history=QUESTION + answered(said))
    reply(endpoint, "Gemini", "other", history=QUESTION + answered(said))
    own, foreign = (
        [call.get("extra_content") for call in each["messages"][2]["tool_calls"]] for each in endpoint.requests[1:]
    )
    assert own == [signature, None] and "skip_thought_signature" in str(foreign[0])


def test_a_stream_that_breaks_off_is_asked_for_again_and_its_call_never_runs(endpoint):
    call = {"index": 0, "id": "1", "function": {"name": "write", "arguments": ""}}
    endpoint.script(stream({"tool_calls": [call]}, end=""), "Whole.", stream({"content": "Half"}, end=""))
    assert (reply(endpoint).text, len(endpoint.requests)) == ("Whole.", 2)
    with pytest.raises(Failure, match="broke off"):
        reply(endpoint)


@pytest.mark.parametrize("reason", ["content_filter", "error", "insufficient_system_resource"])
def test_a_reply_that_the_provider_ends_as_failed_is_no_answer(endpoint, reason):
    end = f"data: {json.dumps({'choices': [{'delta': {}, 'finish_reason': reason}]})}\n\n"
    endpoint.script(stream({"content": "The total is 12"}, end=end))
    with pytest.raises(Failure, match=reason):
        reply(endpoint)


def test_a_models_refusal_is_its_answer(endpoint):
    endpoint.script(stream({"refusal": "I cannot."}))
    assert reply(endpoint).text == "I cannot."


def test_garbled_arguments_are_neither_run_nor_sent_back(endpoint):
    call = {"index": 0, "id": "1", "function": {"name": "write", "arguments": "{range: A1"}}
    endpoint.script(stream({"tool_calls": [call]}), "Sorry.")
    said = reply(endpoint)
    assert "not a JSON object" in said.calls[0].problem
    reply(endpoint, history=QUESTION + answered(said))
    assert endpoint.requests[1]["messages"][2]["tool_calls"][0]["function"]["arguments"] == "{}"


@pytest.mark.parametrize(
    ("response", "advice"),
    [
        (Raw('{"error": {"message": "Insufficient credits"}}', 402, "application/json"), "no credit"),
        (Raw('[{"error": {"code": 400, "message": "API key not valid"}}]', 400, "application/json"), "accept the key"),
        (Raw('{"error": {"code": 404, "message": "No such model"}}', 200, "application/json"), "does not know"),
        (Raw("<html>Sign in</html>", 200, "text/html"), "Check the endpoint"),
        (Raw("data: [DONE]\n\n"), "empty reply"),
    ],
)
def test_a_failure_says_what_to_do(endpoint, response, advice):
    endpoint.script(response, response)
    with pytest.raises(Failure, match=advice):
        reply(endpoint)


@pytest.mark.parametrize(
    "page", [Raw("<html>Sign in</html>", 200, "text/html"), Raw('{"error": "No such path"}', 200, "application/json")]
)
def test_another_page_in_place_of_the_models_points_to_the_endpoint(endpoint, page):
    endpoint.listing = page
    endpoint.script(page)
    provider = Provider("Ollama", endpoint.url, "small", context=8_000)
    assert asyncio.run(Model(provider, "").window()) == 8_000
    with pytest.raises(Failure, match="Check the endpoint"):
        asyncio.run(Model(provider, "").models())


def test_a_stalled_stream_and_a_closed_port_end_in_a_message(endpoint):
    release = threading.Event()
    endpoint.script(Says(hold=release))
    with pytest.raises(Failure, match="sent nothing"):
        reply(endpoint, patience=0.3)
    release.set()
    with socket.socket() as closed, pytest.raises(Failure, match="cannot be reached"):
        closed.bind(("127.0.0.1", 0))
        endpoint.url = f"http://127.0.0.1:{closed.getsockname()[1]}/v1"
        reply(endpoint)


def test_one_connection_serves_a_whole_answer(endpoint):
    async def converse():
        model = Model(Provider("Mine", endpoint.url, "small"), "a-secret-key")
        return [(await model.reply(Prompt("Be brief.", QUESTION))).said.text for _step in range(3)]

    endpoint.script("One.", "Two.", "Three.")
    assert (asyncio.run(converse()), endpoint.connections) == (["One.", "Two.", "Three."], 1)


def test_blank_events_and_line_separators_in_text_do_no_harm(endpoint):
    chunk = json.dumps({"choices": [{"delta": {"content": "a\u2028b"}}]}, ensure_ascii=False)
    endpoint.script(Raw(f"id: 1\n: waiting\n\ndata:\n\ndata: {chunk}\n\ndata: [DONE]\n\n"))
    assert reply(endpoint).text == "a\u2028b"


def test_the_environments_organization_goes_nowhere(endpoint, monkeypatch):
    monkeypatch.setenv("OPENAI_ORG_ID", "org-private")
    monkeypatch.setenv("OPENAI_PROJECT_ID", "project-private")
    endpoint.script("Hello.")
    reply(endpoint)
    assert "private" not in str(endpoint.headers[0])


def test_each_vendor_gets_its_own_form():
    def body(endpoint, model="small"):
        history = QUESTION + answered(Said("assistant", calls=[Call("1", "read", {"range": "A1"})]))
        return Model(Provider("Mine", endpoint, model), "").body(Prompt("Be brief.", history, prefix(Settings()).tools))

    for endpoint in ("https://api.openai.com/v1", "https://firm.openai.azure.com/openai/v1"):
        assert body(endpoint)["store"] is False and body(endpoint)["tools"][0]["strict"] is False
    assert body("https://api.deepseek.com/v1")["messages"][2]["reasoning_content"] == ""
    assert "cache_control" in str(body("https://openrouter.ai/api/v1", "anthropic/claude")["messages"][0])
    write = next(tool["function"] for tool in body("https://api.groq.com/openai/v1")["tools"] if "'write'" in str(tool))
    assert write["parameters"]["properties"]["overwrite"]["type"] == ["boolean", "null"]
    assert set(body("https://api.openai.com.example/v1")) == {"model", "messages", "tools", "stream"}


@pytest.mark.skipif("CALC_AGENT_TEST_SERVER" not in os.environ, reason="CALC_AGENT_TEST_SERVER names no model server")
@pytest.mark.timeout(1800)
def test_a_real_model_calls_a_tool_with_the_products_schemas():
    model = Model(Provider("Local", os.environ["CALC_AGENT_TEST_SERVER"], "local"), "", patience=1500)
    start = prefix(Settings())
    question = Said("user", 'Call the tool "read" with the range "A1:C9".')
    said = asyncio.run(model.reply(Prompt(start.system, [question], start.tools))).said
    assert [(call.name, call.arguments.get("range")) for call in said.calls[:1]] == [("read", "A1:C9")]
