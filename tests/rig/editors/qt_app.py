import importlib
import json
import sys

core, widgets = (importlib.import_module(f"{sys.argv[1]}.Qt{part}") for part in ("Core", "Widgets"))
app = widgets.QApplication([])
window, field, pressed = widgets.QWidget(), widgets.QPlainTextEdit(), []
column = widgets.QVBoxLayout(window)
column.addWidget(field)
for name in ("One", "Two", "Three"):
    column.addWidget(widgets.QPushButton(name, clicked=lambda _, name=name: pressed.append(name)))
column.addWidget(size := widgets.QComboBox())
size.addItems(["Small", "Medium", "Large"])
size.setCurrentIndex(1)
size.currentTextChanged.connect(pressed.append)
column.setMenuBar(bar := widgets.QMenuBar())
menu = bar.addMenu("File")
for name in ("Open", "Print", "Quit"):
    menu.addAction(name, lambda name=name: pressed.append(name))


def answer():
    if sys.stdin.readline().strip() == "clear":
        field.clear()
    state = {"text": field.toPlainText(), "pressed": pressed, "active": field.hasFocus()}
    print(json.dumps(state), flush=True)


window.resize(600, 400)
window.show()
lines = core.QSocketNotifier(0, core.QSocketNotifier.Type.Read, activated=answer)
app.exec()
