import asyncio
import json
import zipfile

import pytest
from mcp import Client, StdioServerParameters

from rig.endpoint import calls
from rig.office import properties
from rig.sales import sales


def lines(*messages):
    return "".join(f"{json.dumps(message)}\n" for message in messages)


def write(cell, value):
    return {"name": "write", "arguments": {"range": cell, "values": [[value]]}}


@pytest.fixture
def small(tmp_path):
    (tmp_path / "books").mkdir()
    return sales(5).save(tmp_path / "books" / "Sales März #1.ods")


def test_call_answers_each_line_and_goes_on_after_a_refusal(run, small, read_back):
    output, before = small.with_name("out.xlsx"), small.read_bytes()
    script = lines(write("J1", "Привет"), [write("J2", 1), write("A1", "taken")], {"name": "nosuch"}) + "{oops\n"
    ran = run(
        "call", small, "--output", output, input=script + lines({"name": "read", "arguments": {"range": "J1:J2"}})
    )
    results = [json.loads(line) for line in ran.stdout.splitlines()]
    assert (ran.returncode, [result["ok"] for result in results]) == (0, [True, False, False, False, False, True])
    assert "Привет" in results[-1]["text"] and results[-1]["ms"] > 0
    assert (small.read_bytes(), sorted(small.parent.iterdir())) == (before, [small, output])
    assert read_back(output).values("J1:J2") == [["Привет"], [""]]


def test_wrong_usage_is_2_and_a_failure_is_1_with_its_cause(run, small, tmp_path):
    assert [run(*arguments).returncode for arguments in ([], ["call"], ["ask", small, " "])] == [2, 2, 2]
    (tmp_path / "broken.xlsx").write_bytes(b"PK\3\4 not really")
    for arguments, cause in (
        (["call", tmp_path / "missing.ods"], "no file"),
        (["call", tmp_path / "broken.xlsx"], "damaged"),
        (["call", small, "--sheets", "Nowhere"], "no sheet 'Nowhere'"),
        (["call", small, "--output", tmp_path / "out.pdf"], "Use one of"),
        (["ask", small, "Make it better"], "No model is set up"),
    ):
        ran = run(*arguments)
        assert (ran.returncode, cause in ran.stderr, "Traceback" in ran.stderr) == (1, True, False), ran.stderr


def test_an_output_that_would_drop_sheets_or_macros_is_refused(run, book, tmp_path, read_back):
    book.given("Second!A1", [[1]])
    book.document.BasicLibraries.createLibrary("Standard").insertByName("Mine", "Sub Hello\nEnd Sub")
    path = tmp_path / "macros.ods"
    book.document.storeToURL(path.as_uri(), properties(FilterName="calc8"))
    assert "only one of the 2 sheets" in run("call", path, "--output", tmp_path / "out.csv").stderr
    assert "lose the workbook's macros" in run("call", path, "--output", tmp_path / "out.xlsx").stderr
    assert run("call", path, "--output", path, input=lines(write("Sheet1!A1", 5))).returncode == 0
    saved = read_back(path)
    saved.document.BasicLibraries.loadLibrary("Standard")
    assert (saved.values("A1"), saved.document.BasicLibraries.getByName("Standard").ElementNames) == ([[5]], ("Mine",))


def test_one_edit_of_an_xlsm_keeps_its_formulas_names_rules_and_macros(run, book, tmp_path, read_back):
    book.given("A1", [[1, "=A1*2"]])
    book.call("sheet", action="define", name="Rate", range="A1")
    book.call("rule", action="dropdown", range="C1", values=["a", "b"])
    book.call("rule", action="highlight", range="B1", test=">", values=[1])
    book.document.BasicLibraries.createLibrary("Standard").insertByName("Mine", "Sub Hello\nEnd Sub")
    book.document.BasicLibraries.VBACompatibilityMode = True
    path = tmp_path / "macros.xlsm"
    book.document.storeToURL(path.as_uri(), properties(FilterName="Calc MS Excel 2007 VBA XML"))
    macros = zipfile.ZipFile(path).read("xl/vbaProject.bin")
    assert "lose the workbook's macros" in run("call", path, "--output", tmp_path / "out.xlsx").stderr
    assert run("call", path, "--output", path, input=lines(write("A2", 5))).returncode == 0
    saved = read_back(path)
    assert (saved.formulas("A1:B2"), saved.document.NamedRanges.ElementNames) == (
        [["1", "=A1*2"], ["5", ""]],
        ("Rate",),
    )
    assert saved.call("rule", action="list") == book.call("rule", action="list")
    assert zipfile.ZipFile(path).read("xl/vbaProject.bin") == macros


def test_a_csv_file_as_the_workbook_keeps_its_text_and_cannot_start_another(run, tmp_path):
    path = tmp_path / "Bank.CSV"
    path.write_text("Id;Note;Sum\n007;=1+1;1.234,50\n")
    new = {"name": "sheet", "arguments": {"action": "new_workbook", "values": [["a"]]}}
    ran = run("call", path, "--output", tmp_path / "out.csv", input=lines(new))
    assert (ran.returncode, json.loads(ran.stdout)["ok"]) == (0, False), ran.stderr
    assert (tmp_path / "out.csv").read_text() == "Id;Note;Sum\n007;=1+1;1234,5\n"


def test_ask_is_read_only_without_an_output_and_needs_yes_without_a_terminal(run, small, endpoint):
    edit = calls(("write", {"range": "J1", "values": [[1]]}))
    endpoint.script(edit, "I could not.", edit, "I was not allowed.")
    ran = run("ask", small, "Write a one", "--yes", **endpoint.environment)
    assert (ran.returncode, ran.stdout, "Read-only" in ran.stderr) == (0, "I could not.\n", True)
    ran = run("ask", small, "Write a one", "--output", small.with_name("out.ods"), **endpoint.environment)
    assert (ran.returncode, "--yes" in ran.stderr, list(small.parent.iterdir())) == (1, True, [small])


def test_ask_answers_a_hint_with_no_model(run, small):
    ran = run("ask", small, "What's in this spreadsheet?")
    assert (ran.returncode, "Revenue" in ran.stdout, "without a model" in ran.stderr) == (0, True, True)


def test_tools_prints_the_schemas_that_the_model_gets(run, small, endpoint):
    endpoint.script("Hello.")
    run("ask", small, "Hello?", "--output", small, **endpoint.environment)
    assert json.loads(run("tools").stdout) == endpoint.requests[0]["tools"]


def test_mcp_saves_after_each_edit_and_is_read_only_without_an_output(program, environment, small, read_back):
    output = small.with_name("out.ods")

    def client(*more):
        return Client(StdioServerParameters(command=program, args=["mcp", str(small), *more], env=environment))

    async def talk():
        async with client("--output", str(output)) as editor:
            done = await editor.call_tool("write", {"range": "J1", "values": [["=1+1"]]})
            assert not done.is_error and read_back(output).values("J1") == [[2]]
            refused = await editor.call_tool("write", {"range": "J2", "formula": '=WEBSERVICE("x")'})
            assert refused.is_error and "WEBSERVICE" in refused.content[0].text
        async with client() as reader:
            listed = {tool.name: tool for tool in (await reader.list_tools()).tools}
            assert "write" not in listed and listed["read"].annotations.read_only_hint
            assert "Revenue" in (await reader.call_tool("read", {"range": "A1:G1"})).content[0].text
            assert "read-only" in (await reader.call_tool("write", {"range": "J1", "values": [[1]]})).content[0].text

    asyncio.run(talk())
