"""What needs no host installed: each manifest's command really starts its own checkout."""

import json
import re

import pytest

import trueaim
from tests.rig.shell import PROJECT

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
