"""What an output keeps of the workbook."""

import json

import openpyxl
import pytest
from openpyxl.workbook.protection import WorkbookProtection

from rig.excel import excel_file


def call(name, /, **arguments):
    return json.dumps({"name": name, "arguments": arguments}) + "\n"


@pytest.mark.parametrize("cell", ["A65537", "IW1"])
def test_xls_is_refused_for_cells_that_it_cannot_hold(run, tmp_path, cell):
    path, output = excel_file(tmp_path / "in.xlsx", [[1]]), tmp_path / "out.xls"
    ran = run("call", path, "--output", output, input=call("write", range=cell, values=[[9]]))
    assert (ran.returncode, output.exists()) == (1, False)
    assert "65,536 rows and 256 columns" in ran.stderr


def test_a_csv_file_keeps_its_separator_decimal_mark_and_encoding(run, tmp_path):
    path = tmp_path / "bank.csv"
    text = 'Nr;Name;Betrag;Tag\r\n007;Müller;1.234,50;01.02.2024\r\n008;"Größe; Maß";0,10;13.02.2024\r\n'
    path.write_bytes(text.encode("cp1252"))
    assert run("call", path, "--output", path, input=call("write", range="E3", formula="=C3*3")).returncode == 0
    assert path.read_bytes().decode("cp1252") == (
        'Nr;Name;Betrag;Tag;\r\n007;Müller;1234,5;2024-02-01;\r\n008;"Größe; Maß";0,1;2024-02-13;0,3\r\n'
    )
    run("call", path, "--output", path, input=call("write", range="E1", values=[["Итог"]]))
    assert path.read_text("utf-8-sig").startswith("Nr;Name;Betrag;Tag;Итог\n007;Müller;1234,5;2024-02-01;")


def test_a_tsv_file_keeps_its_codes_and_units(run, tmp_path):
    path = tmp_path / "parts.tsv"
    text = "Version\tShare\tPrice\tFee\tDust\n1.10\t12.5%\t$1200.50\t3 CHF\t0.0000001\n1.1\t7%\t-$3\t-0.50 CHF\t2\n"
    path.write_text(text)
    assert run("call", path, "--output", path, input=call("write", range="A4", values=[["new"]])).returncode == 0
    assert path.read_text() == text + "new\t\t\t\t\n"


def test_an_excel_file_keeps_its_protection_settings_and_booleans(run, tmp_path):
    def prepare(workbook):
        workbook.create_sheet("R&D").sheet_state = "veryHidden"
        workbook.security = WorkbookProtection(workbookPassword="secret", lockStructure=True)
        workbook.calculation.calcMode, workbook.calculation.fullPrecision = "manual", False

    path = excel_file(tmp_path / "in.xlsx", [[True, False]], prepare=prepare)
    password = openpyxl.load_workbook(path).security.workbookPassword
    script = call("read", range="A1:B1") + call("sheet", action="unprotect", name="*") + call("sheet", action="add")
    script += call("write", range="C1", values=[[1]])
    ran = run("call", path, "--output", path, "--allow", "unprotect", input=script)
    read, lifted, added, written = (json.loads(line)["text"] for line in ran.stdout.splitlines())
    assert "TRUE|FALSE" in read and "password" in lifted and "is protected" in added and "Wrote" in written
    saved = openpyxl.load_workbook(path)
    assert (saved.security.lockStructure, saved.security.workbookPassword) == (True, password)
    assert (saved.calculation.calcMode, saved.calculation.fullPrecision) == ("manual", False)
    assert saved["R&D"].sheet_state == "veryHidden"
    assert [cell.value for cell in saved["Sheet1"][1]] == [True, False, 1]


def test_protection_of_the_structure_is_saved_in_an_excel_file_and_can_be_lifted(run, tmp_path):
    path = excel_file(tmp_path / "in.xlsx", [[1]])
    for action, is_locked in (("protect", True), ("unprotect", False)):
        run("call", path, "--output", path, "--allow", "unprotect", input=call("sheet", action=action, name="*"))
        assert bool(openpyxl.load_workbook(path).security.lockStructure) == is_locked


def test_a_pivots_percentages_survive_in_an_xlsx_output(run, read_back, tmp_path):
    (tmp_path / "sales.csv").write_text("Region,Revenue\nNorth,30\nSouth,10\n")
    values = [{"field": "Revenue"}, {"field": "Revenue", "show": "percent"}]
    call = {"name": "pivot", "arguments": {"name": "Shares", "source": "A1", "rows": ["Region"], "values": values}}
    assert (
        '"ok": true'
        in run("call", tmp_path / "sales.csv", "--output", tmp_path / "out.xlsx", input=json.dumps(call)).stdout
    )
    saved = read_back(tmp_path / "out.xlsx")
    assert ["North", 30, 0.75] in saved.values("Shares!A1:C5")


def test_a_sheet_called_sheet1_in_lower_case_keeps_its_name(run, tmp_path):
    def prepare(workbook):
        workbook.active.title = "other"  # openpyxl would take the new name for a duplicate.
        workbook.active.title = "sheet1"
        workbook.create_sheet("Report")["A1"] = "=sheet1!A1*2"

    path = excel_file(tmp_path / "in.xlsx", [[1]], prepare)
    run("call", path, "--output", path, input=call("write", range="sheet1!A1", values=[[4]], overwrite=True))
    saved = openpyxl.load_workbook(path, data_only=True)
    assert (saved.sheetnames, saved["Report"]["A1"].value) == (["sheet1", "Report"], 8)


def test_a_second_pivot_of_a_table_counts_new_records_without_a_label(run, tmp_path):
    path = excel_file(tmp_path / "in.xlsx", [["Region", "Sum"], ["North", 1], ["South", 2]])
    layout = {"source": "Sheet1", "rows": ["Region"], "values": [{"field": "Sum"}]}
    run("call", path, "--output", path, input=call("pivot", name="A", **layout) + call("pivot", name="B", **layout))
    more = call("write", range="Sheet1!A4", values=[["", 4], ["West", 8]]) + call("pivot", name="B", source="Sheet1")
    assert json.loads(run("call", path, input=more).stdout.splitlines()[1])["text"].endswith("|15")
