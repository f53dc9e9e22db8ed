"""LibreOffice Writer, questioned through UNO."""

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
subprocess.Popen(["soffice", *options, "--nologo", "--writer"], stdin=subprocess.DEVNULL, stdout=2)
local = uno.getComponentContext()
resolver = local.ServiceManager.createInstance("com.sun.star.bridge.UnoUrlResolver")
document = None
while not hasattr(document, "Text"):
    time.sleep(0.2)
    try:
        remote = resolver.resolve(f"uno:{pipe}StarOffice.ComponentContext")
    except uno.getClass("com.sun.star.connection.NoConnectException"):
        continue
    document = remote.ServiceManager.createInstance("com.sun.star.frame.Desktop").CurrentComponent

for line in sys.stdin:
    if line.strip() == "clear":
        document.Text.String = ""
    active = bool(document.CurrentController.Frame.ContainerWindow.Toolkit.ActiveTopWindow)
    print(json.dumps({"text": document.Text.String, "active": active}), flush=True)
