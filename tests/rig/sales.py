"""A sales table as untidy as real ones. Standard library only, since `build.py run` makes its sample from it.

Each order is first made clean and then spoiled, so the right answers are known without cleaning anything.
"""

import random
import zipfile
from dataclasses import dataclass
from datetime import date, timedelta
from xml.sax.saxutils import escape

HEADER = ["Order", "Date", "Region", "Customer", "Product", "Units", "Revenue"]
_REGIONS = {"North": 30, "South": 22, "East": 17, "West": 24, "Central": 7}
_PRICES = {"Desk": 349, "Chair": 189.5, "Monitor": 240.1, "Keyboard": 59.9, "Lamp": 42.25, "Cabinet": 415}
_CUSTOMERS = [
    f"{name} {trade}"
    for name in ("Alder", "Birch", "Cedar", "Harbor", "Juniper", "Maple", "Summit", "Willow")
    for trade in ("Dental", "Foods", "Freight", "Legal", "Studio")
]
_MISSPELLINGS = (str.lower, str.upper, " {}".format, "{} ".format, lambda text: f"{text.lower()}  ")


@dataclass(frozen=True)
class Sales:
    """`rows` is what the sheet holds under its header; `clean` has each order once, tidy. A blank is None."""

    rows: list
    clean: list

    @property
    def revenue_by_region(self):
        return {region: round(sum(row[6] or 0 for row in self.clean if row[2] == region), 2) for region in _REGIONS}

    def save(self, path):
        """Write an .ods file with the one sheet Sales."""
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("mimetype", _MEDIA_TYPE, zipfile.ZIP_STORED)
            archive.writestr("META-INF/manifest.xml", _MANIFEST)
            header = "".join(_cell(title, ' table:style-name="header"') for title in HEADER)
            rows = [header, *("".join(map(_cell, row)) for row in self.rows)]
            archive.writestr("content.xml", _CONTENT.format("</table:table-row><table:table-row>".join(rows)))
        return path


def sales(count=10_000, seed=1):
    """Of the rows, about 2% repeat the one above, 12% misspell Region, 6% hold Revenue as text and 1% have a blank."""
    chance = random.Random(seed)
    rows, clean = [], []
    while len(rows) < count:
        if rows and chance.random() < 0.02:
            rows.append(list(rows[-1]))
            continue
        product, units = chance.choice(list(_PRICES)), chance.randint(1, 12)
        day = date(2025, 1, 1) + timedelta(days=365 * len(rows) // count)
        region = chance.choices(list(_REGIONS), list(_REGIONS.values()))[0]
        revenue = round(units * _PRICES[product], 2)
        order = [f"SO-{10001 + len(clean)}", day, region, chance.choice(_CUSTOMERS), product, units, revenue]
        if chance.random() < 0.01:
            order[chance.choice((3, 5, 6))] = None
        clean.append(list(order))
        if chance.random() < 0.12:
            order[2] = chance.choice(_MISSPELLINGS)(region)
        if order[6] and chance.random() < 0.06:
            order[6] = f"${revenue:,.2f}"
        rows.append(order)
    return Sales(rows, clean)


def _cell(value, style=""):
    if value is None:
        return "<table:table-cell/>"
    if isinstance(value, date):
        return f'<table:table-cell office:value-type="date" office:date-value="{value}"/>'
    if isinstance(value, str):
        text = escape(value).replace(" ", "<text:s/>")
        return f'<table:table-cell{style} office:value-type="string"><text:p>{text}</text:p></table:table-cell>'
    return f'<table:table-cell office:value-type="float" office:value="{value}"/>'


_MEDIA_TYPE = "application/vnd.oasis.opendocument.spreadsheet"
_MANIFEST = f"""<manifest:manifest xmlns:manifest="urn:oasis:names:tc:opendocument:xmlns:manifest:1.0"
 manifest:version="1.2">
<manifest:file-entry manifest:full-path="/" manifest:media-type="{_MEDIA_TYPE}"/>
<manifest:file-entry manifest:full-path="content.xml" manifest:media-type="text/xml"/>
</manifest:manifest>"""
_CONTENT = """<office:document-content office:version="1.2"
 xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0"
 xmlns:style="urn:oasis:names:tc:opendocument:xmlns:style:1.0"
 xmlns:table="urn:oasis:names:tc:opendocument:xmlns:table:1.0"
 xmlns:text="urn:oasis:names:tc:opendocument:xmlns:text:1.0"
 xmlns:number="urn:oasis:names:tc:opendocument:xmlns:datastyle:1.0"
 xmlns:fo="urn:oasis:names:tc:opendocument:xmlns:xsl-fo-compatible:1.0">
<office:automatic-styles>
<number:date-style style:name="iso"><number:year number:style="long"/><number:text>-</number:text>
<number:month number:style="long"/><number:text>-</number:text><number:day number:style="long"/></number:date-style>
<number:number-style style:name="cents">
<number:number number:decimal-places="2" number:min-integer-digits="1" number:grouping="true"/></number:number-style>
<style:style style:name="date" style:family="table-cell" style:data-style-name="iso"/>
<style:style style:name="money" style:family="table-cell" style:data-style-name="cents"/>
<style:style style:name="header" style:family="table-cell"><style:text-properties fo:font-weight="bold"/></style:style>
<style:style style:name="wide" style:family="table-column">
<style:table-column-properties style:column-width="3.2cm"/></style:style>
</office:automatic-styles>
<office:body><office:spreadsheet><table:table table:name="Sales">
<table:table-column/><table:table-column table:default-cell-style-name="date"/><table:table-column/>
<table:table-column table:style-name="wide"/><table:table-column table:number-columns-repeated="2"/>
<table:table-column table:default-cell-style-name="money"/>
<table:table-row>{}</table:table-row>
</table:table></office:spreadsheet></office:body></office:document-content>"""
