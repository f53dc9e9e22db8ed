"""LibreOffice, questioned through UNO. The argument is `writer` or `calc`."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import uno

OFF = ("ShowTipOfTheDay", "FirstRun", "CrashReport", "CollectUsageInformation")
items = (
    f'<item oor:path="/org.openoffice.Office.Common/Misc"><prop oor:name="{name}">'
    "<value>false</value></prop></item>"
    for name in OFF
)
profile = Path.home() / "profile"
(profile / "user").mkdir(parents=True)
(profile / "user/registrymodifications.xcu").write_text(
    f'<oor:items xmlns:oor="http://openoffice.org/2001/registry">{"".join(items)}</oor:items>'
)
pipe = f"pipe,name=writer{os.getpid()};urp;"
options = [f"-env:UserInstallation={profile.as_uri()}", f"--accept={pipe}", "--norestore"]
subprocess.Popen(
    ["soffice", *options, "--nologo", f"--{sys.argv[1]}"], stdin=subprocess.DEVNULL, stdout=2
)
local = uno.getComponentContext()
resolver = local.ServiceManager.createInstance("com.sun.star.bridge.UnoUrlResolver")
document = None
while not (hasattr(document, "Text") or hasattr(document, "Sheets")):
    time.sleep(0.2)
    try:
        remote = resolver.resolve(f"uno:{pipe}StarOffice.ComponentContext")
    except uno.getClass("com.sun.star.connection.NoConnectException"):
        continue
    document = remote.ServiceManager.createInstance("com.sun.star.frame.Desktop").CurrentComponent


def writer_state():
    cursor = document.CurrentController.ViewCursor
    styles = {"Bold": cursor.CharWeight > 100, "Italic": cursor.CharPosture.value != "NONE"}
    cells = [t.getCellByName(name).String for t in document.TextTables for name in t.CellNames]
    text = "|".join(cells) or document.Text.String
    return {"text": text, "pressed": [name for name in styles if styles[name]]}


def calc_state():
    rows = document.Sheets[0].getCellRangeByName("A1:F9").FormulaArray
    return {"text": "\n".join("\t".join(row).rstrip("\t") for row in rows).rstrip("\n")}


for line in sys.stdin:
    if line.strip() == "clear":
        document.Text.String = ""
    active = bool(document.CurrentController.Frame.ContainerWindow.Toolkit.ActiveTopWindow)
    state = calc_state() if sys.argv[1] == "calc" else writer_state()
    print(json.dumps(state | {"active": active}), flush=True)
