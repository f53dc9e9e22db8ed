"""Labels, reading, windows by name and launching, on a desktop that describes its controls."""

import pytest

import trueaim
from tests.rig.desk import eventually
from tests.rig.form import Form


def test_a_label_is_taken_from_the_tree_and_a_disabled_one_refused(form, desktop):
    shot = desktop.screenshot()
    assert desktop.click(label="Agree", frame=shot).facts["label"]["by"] == "tree"
    assert desktop.perform("click", {"label": "Dismiss"}).refusal == "disabled"
    # This field has a name, and no words on the screen.
    desktop.steps([{"action": "click", "label": "Code"}, {"action": "type", "text": "71"}])
    assert (form["Agree"], form["Code"], form["Name"]) == (True, "71", "")


def test_read_takes_the_applications_spelling_and_withholds_a_password(form, desktop):
    desktop.screenshot()
    desktop.steps([{"action": "click", "label": "Name"}, {"action": "type", "text": "lI0O-1l xX"}])
    lines = desktop.read(*form["window"], desktop.screenshot()).facts["lines"]
    assert {form["Name"], "[password withheld]", "Nothing saved"} <= set(lines)


def test_a_window_is_named_by_its_title_or_refused_with_the_ids(desk, form, desktop):
    with Form(desk, "Order 12", (600, 100)) as other:
        desktop.screenshot()
        twins = desktop.perform("screenshot", {"window": "order 1"})
        assert twins.refusal == "no_window"
        desktop.window("Form")
        assert form["active"]
        desktop.window("order")
        assert other["active"]
        with Form(desk, "Order 13", (600, 300)) as third:
            twins = desktop.perform("screenshot", {"window": "order"})
            assert twins.refusal == "ambiguous"
            assert other.id in twins.text
            assert third.id in twins.text


@pytest.fixture
def install(tmp_path, monkeypatch):
    for name in ("XDG_DATA_HOME", "XDG_DATA_DIRS"):
        monkeypatch.setenv(name, str(tmp_path))
    (tmp_path / "applications").mkdir()

    def install(name, command):
        entry = f"[Desktop Entry]\nType=Application\nName={name}\nExec={command}\n"
        (tmp_path / "applications" / f"{name}.desktop").write_text(entry)

    return install


def test_an_application_is_launched_without_our_keys_and_takes_the_next_step(
    desk, desktop, install, tmp_path, monkeypatch
):
    monkeypatch.setenv("SOME_API_KEY", "sk-1")
    out = tmp_path / "out"
    install(
        "Note Taker",
        f"""xterm -e sh -c 'head -1 > {out}.new; env >> {out}.new; \
mv {out}.new {out}' %U""",
    )
    steps = [{"action": "launch", "name": "note taker"}, {"action": "type", "text": "hello\n"}]
    desktop.steps(steps, desktop.screenshot())
    eventually(out.exists)
    assert out.read_text().startswith("hello\n")
    assert f"DISPLAY={desk.name}" in out.read_text()
    assert "sk-1" not in out.read_text()


def test_a_splash_screen_is_not_taken_for_the_applications_window(desktop, install, tmp_path):
    splash = "for n in 1 2 3 4 5 6 7 8; do echo $n; sleep 0.05; done"
    (tmp_path / "start").write_text(f"xterm -T Splash -e sh -c '{splash}'; exec xterm -T Main")
    install("Slow Starter", f"sh {tmp_path}/start")
    desktop.screenshot()
    assert '"Main", in focus. Quoted' in desktop.launch("Slow Starter").text


def test_a_command_line_is_no_name_and_a_failed_start_is_told(desktop, install, tmp_path):
    install("Touch", f"touch {tmp_path}/ran")
    install("Broken", "false")
    desktop.screenshot()
    for name in (f"touch {tmp_path}/ran", "Touch; true", "xterm"):
        assert desktop.perform("launch", {"name": name}).refusal == "not_found"
    assert not (tmp_path / "ran").exists()
    with pytest.raises(trueaim.Refused, match="ended at once, with status 1"):
        desktop.launch("Broken")
