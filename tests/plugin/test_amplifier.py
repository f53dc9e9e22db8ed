import asyncio
import re

import yaml
from amplifier_core.events import PROVIDER_REQUEST
from amplifier_core.loader import ModuleLoader
from amplifier_core.message_models import Message
from amplifier_core.testing import MockContextManager, MockCoordinator
from amplifier_core.validation import ToolValidator

from tests.plugin.scripted import Seen
from tests.rig.shell import PROJECT
from tests.rig.sight import find
from trueaim.plugin.amplifier import mount


def test_the_module_passes_amplifiers_validator(desk):
    check = ToolValidator().validate("trueaim.plugin.amplifier", config={"target": desk.name})
    report = asyncio.run(check)
    assert [check.message for check in report.checks if not check.passed] == []
    assert any("computer_mouse_click" in check.message for check in report.checks)


def test_the_documented_plan_loads_and_hits_the_dot(desk, page):
    [entry] = yaml.safe_load((PROJECT / "examples/amplifier.yaml").read_text())["tools"]

    async def session():
        coordinator = MockCoordinator()
        mount = await ModuleLoader().load(entry["module"], entry["config"] | {"target": desk.name})
        close = await mount(coordinator)
        tools = coordinator.get("tools")
        shot = await tools["computer_screenshot"].execute({})
        x, y = find(Seen({}, {}, shot.model_dump()["content"]).images[0])
        click = tools["computer_mouse_click"].execute
        refused = await click({"x": 5000, "y": y})
        frame = re.search(r"Name frame (\w+)", refused.output)[1]
        results = refused, await click({"x": x, "y": y, "frame": frame})
        await close()
        return results

    refused, clicked = asyncio.run(session())
    assert (refused.success, clicked.success) == (False, True)
    assert "outside frame" in refused.get_serialized_output()
    assert clicked.output.startswith("changed")
    assert [event["id"] for event in page.events("mousedown")] == ["dot"]


def test_the_images_reach_an_orchestrator_that_passes_on_only_text(desk, page):
    async def session():
        coordinator, context = MockCoordinator(), MockContextManager()
        await coordinator.mount("context", context)
        close = await mount(coordinator, {"target": desk.name})
        await coordinator.get("tools")["computer_screenshot"].execute({})
        # The standard orchestrators emit this before they fetch the messages.
        for _ in range(2):
            await coordinator.hooks.emit(PROVIDER_REQUEST, {})
        await close()
        return await context.get_messages_for_request()

    [message] = asyncio.run(session())
    assert Seen({}, {}, [Message(**message).model_dump()]).sizes == [(1280, 720)]
