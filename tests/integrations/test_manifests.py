"""What needs no host installed: each manifest's command really starts its own checkout."""

import json
import re
import sys
from pathlib import Path

import pytest

import trueaim
from tests.rig.shell import PROJECT, examples

MANIFESTS = (".claude-plugin/plugin.json", ".codex-plugin/plugin.json", "gemini-extension.json")


@pytest.mark.parametrize("path", MANIFESTS)
def test_a_manifest_launches_the_checkout_that_holds_it(path, checkout, desk, hits, tmp_path):
    text = re.sub(
        r"\$\{(CLAUDE_PLUGIN_ROOT|extensionPath)}", str(checkout), (checkout / path).read_text()
    )
    manifest = json.loads(text)
    assert (manifest["name"], manifest["version"]) == ("trueaim", trueaim.__version__)
    with (checkout / "src/trueaim/__init__.py").open("a") as source:
        source.write(f"open({str(tmp_path / 'ran')!r}, 'w').close()\n")
    server = manifest["mcpServers"]["trueaim"]
    folder = checkout / server["cwd"] if "cwd" in server else tmp_path
    env = desk.env | {"PYTHONPATH": ""}
    assert hits(command=server["command"], args=server["args"], cwd=folder, env=env) == 1
    assert (tmp_path / "ran").exists()
    assert not (checkout / ".venv").exists()


def test_the_skill_keeps_to_the_specification_and_the_manifests_find_it():
    for path in MANIFESTS[:2]:
        [skill] = (PROJECT / json.loads((PROJECT / path).read_text())["skills"]).glob("*/SKILL.md")
    _, head, body = skill.read_text().split("---\n", 2)
    fields = dict(line.split(": ") for line in head.splitlines())
    assert fields["name"] == skill.parent.name
    assert 0 < len(fields["description"]) <= 1024
    assert len(body.splitlines()) < 500


@pytest.mark.parametrize(
    "recipe", examples("docs/hosts.md", "json")[0].splitlines(), ids=["VS Code", "Cursor"]
)
def test_an_editors_recipe_starts_the_server(recipe, desk, hits):
    [servers] = json.loads(recipe.replace("${env:DISPLAY}", desk.name)).values()
    server = servers["trueaim"]
    env = desk.env | {"PATH": str(Path(sys.executable).parent)} | server.get("env", {})
    assert hits(command=server["command"], args=server["args"], env=env) == 1


def test_the_bundle_has_our_version_and_gemini_counts_in_thousandths():
    bundle = json.loads((PROJECT / "integrations/mcpb/manifest.json").read_text())
    assert bundle["version"] == trueaim.__version__
    gemini = json.loads((PROJECT / "gemini-extension.json").read_text())
    assert gemini["mcpServers"]["trueaim"]["args"][-2:] == ["--coordinates", "1000"]
