import re
import sys

import pytest

from tests.rig.shell import PROJECT, examples
from trueaim import Reason


def test_the_docs_list_each_refusal_code_once():
    page = (PROJECT / "docs/tools.md").read_text(encoding="utf-8")
    rows = page.split("## Refusals")[1].split("\n## ")[0].splitlines()
    cells = " ".join(row.split("|")[1] for row in rows if row.startswith("|"))
    assert sorted(re.findall(r"`(\w+)`", cells)) == sorted(Reason)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux is set up with every extra")
def test_every_import_of_ours_that_the_docs_show_works():
    pages = [PROJECT / "README.md", *PROJECT.glob("docs/*.md")]
    code = "".join(block for page in pages for block in examples(page, "python"))
    code += "".join(file.read_text(encoding="utf-8") for file in PROJECT.glob("examples/*.py"))
    imports = set(re.findall(r"^from trueaim.*", code, re.MULTILINE))
    assert len(imports) > 10
    exec("\n".join(imports), {})


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_every_link_leads_to_a_file_and_its_heading():
    links = [
        (page, link)
        for page in [*PROJECT.glob("*.md"), *PROJECT.glob("docs/*.md")]
        for link in re.findall(r"\]\((?!https:)(.+?)\)", page.read_text(encoding="utf-8"))
    ]
    assert len(links) > 100
    for page, link in links:
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), (page.name, link)
        assert not anchor or anchor in anchors(target), (page.name, link)
