"""The recipes of docs/hosts.md in the real hosts. `integrations/check` installs and runs them."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from tests.integrations.model import Model
from tests.rig.shell import examples
from tests.suite.page import PageStage

HOSTS = os.environ.get("TRUEAIM_HOSTS")
pytestmark = pytest.mark.skipif(
    not HOSTS, reason="run integrations/check, which installs the hosts"
)

QUIET = {
    "DO_NOT_TRACK": "1",
    "DISABLE_TELEMETRY": "1",
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    "GEMINI_TELEMETRY_ENABLED": "false",
    "PI_TELEMETRY": "0",
    "PI_OFFLINE": "1",
}
QUIET_FILES = {
    ".codex/config.toml": "check_for_update_on_startup = false\n[analytics]\nenabled = false\n",
    ".gemini/settings.json": '{"privacy": {"usageStatisticsEnabled": false}}',
}
SKILL = "See and operate a desktop with trueaim"


class User:
    """A new account, with the hosts on its PATH and no trueaim."""

    def __init__(self, home, checkout, desk):
        self.home, self._checkout = home, checkout
        ours = [f"{home}/.local/bin", f"{HOSTS}/node_modules/.bin", f"{HOSTS}/hermes/bin"]
        others = [d for d in os.get_exec_path() if not Path(d, "trueaim").exists()]
        self.env = {
            k: v for k, v in desk.env.items() if k == "DISPLAY" or k.startswith(("UV_", "SSL_"))
        }
        self.env |= QUIET | {"HOME": str(home), "PATH": os.pathsep.join(ours + others)}
        self.env.setdefault("UV_CACHE_DIR", str(Path.home() / ".cache/uv"))
        for path, text in QUIET_FILES.items():
            self.write(path, text)

    def write(self, path, text):
        (self.home / path).parent.mkdir(parents=True, exist_ok=True)
        (self.home / path).write_text(text)

    def run(self, script, folder=None, answers=""):
        done = subprocess.run(
            ["sh", "-ec", script],
            cwd=folder or self.home,
            env=self.env,
            input=answers,
            text=True,
            capture_output=True,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done

    def follow(self, host):
        [recipe] = [block for block in examples("docs/hosts.md", "sh") if f"{host} " in block]
        for line in recipe.splitlines():
            # Gemini CLI takes a yes from a flag when there is no terminal.
            consent = " --consent" if host == "gemini" else ""
            self.run(line + consent, self._checkout, answers="y\n")

    def stay_on_loopback(self, model):
        """A host's look-ups, such as catalogues of models, go to a server that declines them."""
        self.env |= {"HTTPS_PROXY": model.origin, "NO_PROXY": "127.0.0.1"}


@pytest.fixture
def user(tmp_path, checkout, desk):
    return User(tmp_path / "home", checkout, desk)


@pytest.fixture
def model(browser):
    stage = PageStage(None, browser)
    with Model() as model:
        model.hits = lambda: stage.state()["hits"]
        yield model


def check_run(model):
    assert model.hits() == 1
    assert len(model.images()) >= 2
    assert "changed: " in model.conversation
    assert SKILL in model.conversation


def test_claude_code(user, checkout):
    for manifest in ("marketplace", "plugin"):
        user.run(f"claude plugin validate --strict .claude-plugin/{manifest}.json", checkout)
    trusted = {"projects": {str(user.home): {"hasTrustDialogAccepted": True}}}
    user.write(".claude.json", json.dumps(trusted))
    user.follow("claude")
    assert "Skills (1)" in user.run("claude plugin details trueaim").stdout
    assert "Connected" in user.run("claude mcp list").stdout


def test_codex(user, hits):
    user.follow("codex")
    [server] = json.loads(user.run("codex mcp list --json").stdout)
    launch = server["transport"]
    passed = ("HOME", "PATH", "UV_CACHE_DIR", "SSL_CERT_FILE", *launch["env_vars"])
    env = {name: value for name, value in user.env.items() if name in passed}
    assert hits(command=launch["command"], args=launch["args"], cwd=launch["cwd"], env=env) == 1


def test_gemini_cli(user, checkout):
    trusted = dict.fromkeys(map(str, (user.home, checkout)), "TRUST_FOLDER")
    user.write(".gemini/trustedFolders.json", json.dumps(trusted))
    # Gemini CLI also withholds SSL_CERT_FILE, which uv needs behind a private index.
    user.write(".config/uv/uv.toml", 'tls-ca-store = "system"\n')
    user.run("gemini extensions validate .", checkout)
    user.follow("gemini")
    assert SKILL in user.run("gemini skills list 2>&1").stdout
    assert "- Connected" in user.run("gemini mcp list 2>&1").stdout


def test_pi(user, model):
    user.follow("pi")
    provider = {"baseUrl": f"{model.origin}/v1", "api": "openai-completions", "apiKey": "none"}
    provider["models"] = [{"id": "scripted", "input": ["text", "image"]}]
    user.write(".pi/agent/models.json", json.dumps({"providers": {"local": provider}}))
    user.stay_on_loopback(model)
    user.run("pi --provider local --model scripted -p 'Click the dot'")
    check_run(model)


def test_hermes(user, model):
    chosen = {"provider": "custom", "base_url": f"{model.origin}/v1", "default": "scripted"}
    settings = {
        "model": chosen | {"api_key": "none", "supports_vision": True, "context_length": 256_000},
        "model_catalog": {"enabled": False},
        "security": {"tirith_enabled": False, "allow_lazy_installs": False},
    }
    user.write(".hermes/config.yaml", json.dumps(settings))
    user.follow("hermes")
    user.stay_on_loopback(model)
    user.run("hermes chat -Q -q 'Click the dot'")
    check_run(model)
