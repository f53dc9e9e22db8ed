import trueaim
from tests.guards.rig import change
from tests.rig.accessible import AccessibleDesk
from tests.rig.browser import Browser
from tests.rig.desk import eventually

ROW = "<tr><td width=300 id={0}>{0} Smith<td><button>Delete</button>"


def test_a_reference_does_not_follow_its_button_into_a_reused_row():
    with (
        AccessibleDesk() as desk,
        Browser(desk, "--force-renderer-accessibility") as browser,
        trueaim.connect(desk.name) as desktop,
    ):
        browser.show("<table style='margin:200px'>" + "".join(map(ROW.format, ("Ana", "Bo", "Cy"))))
        listed = eventually(
            lambda: desktop.perform("elements", {"find": "Delete"}).facts.get("elements")
        )
        first, _, last = (control["ref"] for control in listed if control["role"] == "button")
        change(browser, "Ana.textContent = 'Carol Jones'")
        assert desktop.perform("element", {"ref": first}).refusal == "bad_ref"
        assert browser.events("click") == []
        desktop.element(last)
        assert len(browser.events("click")) == 1
