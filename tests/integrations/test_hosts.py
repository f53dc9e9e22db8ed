"""The recipes of docs/hosts.md in the real hosts. `integrations/check` installs and runs them."""

import json
import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest

from tests.integrations.model import Model
from tests.plugin.scripted import size
from tests.rig.mcp import COMMAND, serving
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
    ".gemini/settings.json": json.dumps(
        {
            "privacy": {"usageStatisticsEnabled": False},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "security": {"auth": {"selectedType": "gemini-api-key"}},
        }
    ),
}
SKILL = "See and operate a desktop with trueaim"


class User:
    """A new account, with the hosts on its PATH and no trueaim."""

    def __init__(self, home, checkout, desk):
        self.home, self._checkout = home, checkout
        ours = [f"{home}/.local/bin", f"{HOSTS}/node_modules/.bin", f"{HOSTS}/hermes/bin"]
        others = [d for d in os.get_exec_path() if not Path(d, "trueaim").exists()]
        self.env = {
            k: v
            for k, v in desk.env.items()
            if k == "DISPLAY"
            or k.startswith(("UV_", "SSL_", "NODE_EXTRA_", "npm_config_", "NPM_CONFIG_"))
        }
        self.env |= QUIET | {"HOME": str(home), "PATH": os.pathsep.join(ours + others)}
        self.env.setdefault("UV_CACHE_DIR", str(Path.home() / ".cache/uv"))
        for path, text in QUIET_FILES.items():
            self.write(path, text)
        trusted = dict.fromkeys(map(str, (home, checkout)), "TRUST_FOLDER")
        self.write(".gemini/trustedFolders.json", json.dumps(trusted))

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
        recipes = examples("docs/hosts.md", "sh")[0].split("\n\n")
        [recipe] = [lines for lines in recipes if f"{host} " in lines]
        for line in recipe.replace(" && ", "\n").splitlines()[1:]:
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


def check_run(model, hits=1):
    assert model.hits() == hits
    assert "Error: That frame id is unknown" in model.text
    assert size(model.images()[0]) == (1280, 720), "the refusal's picture was lost"
    assert not re.search(r"[\w+/]{2000}", model.text), "an image was sent as text"
    assert ("changed: left click" in model.text) == bool(hits)


def run_codex(user, model):
    provider = f'{{name="scripted",base_url="{model.origin}/v1",wire_api="responses"}}'
    settings = [f"model_providers.scripted={provider}", "model_provider=scripted"]
    settings += ["mcp_servers.trueaim.required=true"]
    flags = shlex.join(word for setting in settings for word in ("-c", setting))
    user.stay_on_loopback(model)
    # This is the mode in which Codex answers a server's questions by itself.
    user.run(f"codex exec --yolo --skip-git-repo-check -m scripted {flags} 'Click the dot'")


def run_gemini(user, model):
    user.env |= {"GEMINI_API_KEY": "none", "GOOGLE_GEMINI_BASE_URL": model.origin}
    user.stay_on_loopback(model)
    user.run("gemini -m gemini-3.8-flash --yolo -p 'Click the dot'")


def test_claude_code(user, checkout):
    for manifest in ("marketplace", "plugin"):
        user.run(f"claude plugin validate --strict .claude-plugin/{manifest}.json", checkout)
    trusted = {"projects": {str(user.home): {"hasTrustDialogAccepted": True}}}
    user.write(".claude.json", json.dumps(trusted))
    user.follow("claude")
    assert "Skills (1)" in user.run("claude plugin details trueaim").stdout
    assert "Connected" in user.run("MCP_TIMEOUT=120000 claude mcp list").stdout


def test_codex(user, hits):
    user.follow("codex")
    [server] = json.loads(user.run("codex mcp list --json").stdout)
    launch = server["transport"]
    passed = ("HOME", "PATH", "UV_CACHE_DIR", "SSL_CERT_FILE", *launch["env_vars"])
    env = {name: value for name, value in user.env.items() if name in passed}
    assert hits(command=launch["command"], args=launch["args"], cwd=launch["cwd"], env=env) == 1


def test_gemini_cli(user, checkout):
    # Gemini CLI also withholds SSL_CERT_FILE, which uv needs behind a private index.
    user.write(".config/uv/uv.toml", 'tls-ca-store = "system"\n')
    user.run("gemini extensions validate .", checkout)
    user.follow("gemini")
    assert SKILL in user.run("gemini skills list 2>&1").stdout
    assert "- Connected" in user.run("gemini mcp list 2>&1").stdout


LOOPS = {"codex": run_codex, "gemini": run_gemini}
ADD = {"codex": "codex mcp add trueaim --", "gemini": "gemini mcp add -s user trueaim"}
ADD_URL = {
    "codex": "codex mcp add trueaim --bearer-token-env-var TRUEAIM_TOKEN --url",
    "gemini": 'gemini mcp add -s user -H "Authorization: Bearer $TRUEAIM_TOKEN" -t http trueaim',
}


@pytest.mark.parametrize("confirm", ["none", "input"])
@pytest.mark.parametrize("host", LOOPS)
def test_a_hosts_own_loop_sees_a_refusal_and_approves_nothing(host, confirm, user, desk, model):
    model.thousandths = host == "gemini"
    grid = "1000" if model.thousandths else "pixels"
    options = ["--target", desk.name, "--confirm", confirm, "--coordinates", grid]
    user.write("server", f"exec {shlex.join([*COMMAND, *options])}")
    user.run(f"{ADD[host]} sh ~/server")
    LOOPS[host](user, model)
    check_run(model, hits=int(confirm == "none"))
    assert ("so nothing was done" in model.text) == (confirm == "input")
    assert "The user said no" not in model.text


@pytest.mark.parametrize("host", LOOPS)
def test_a_hosts_own_loop_over_http(host, user, desk, model):
    with serving(desk.env) as line:
        url, user.env["TRUEAIM_TOKEN"] = re.search(r"(http\S+) with the token (\S+)", line).groups()
        user.run(f"{ADD_URL[host]} {url}")
        LOOPS[host](user, model)
    check_run(model)


RESOLVE = """import {getMcpConfigForManifest} from "@anthropic-ai/mcpb";
import fs from "fs";
const [extensionPath, read_only] = process.argv.slice(1);
const manifest = JSON.parse(fs.readFileSync(extensionPath + "/manifest.json"));
const userConfig = read_only ? {read_only: true} : {};
const given = {manifest, extensionPath, userConfig, systemDirs: {}, pathSeparator: "/"};
console.log(JSON.stringify(await getMcpConfigForManifest(given)));"""


def test_the_bundle(user, checkout, hits):
    subprocess.run([checkout / "integrations/bundle"], check=True)
    user.run("mcpb unpack dist/trueaim.mcpb ~/unpacked; mcpb validate ~/unpacked", checkout)
    for read_only in ("", "yes"):
        resolve = ["node", "--input-type=module", "-e", RESOLVE, f"{user.home}/unpacked", read_only]
        launch = json.loads(user.run(shlex.join(resolve), HOSTS).stdout)
        assert hits(**launch | {"env": user.env | launch["env"]}) == (not read_only)


def test_pi(user, model):
    user.follow("pi")
    provider = {"baseUrl": f"{model.origin}/v1", "api": "openai-completions", "apiKey": "none"}
    provider["models"] = [{"id": "scripted", "input": ["text", "image"]}]
    user.write(".pi/agent/models.json", json.dumps({"providers": {"local": provider}}))
    user.stay_on_loopback(model)
    user.run("pi --provider local --model scripted -p 'Click the dot'")
    check_run(model)
    assert SKILL in model.text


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
    assert SKILL in model.text
