"""The shared suite's stage, as a page in Chromium."""

PAGE = """<style>.at{position:absolute}</style>
<div class=at style="left:120px;top:120px;width:12px;height:12px;background:#0ff"></div>
<div class=at id=dot style="left:150px;top:100px;width:2px;height:2px;background:#f0f"></div>
<div class=at id=block style="left:260px;top:100px;width:30px;height:30px;background:#0f0"></div>
<div class=at id=pane style="left:60px;top:220px;width:300px;height:360px;overflow:auto"></div>
<input class=at id=field style="left:420px;top:220px;width:420px;height:30px;background:#ff0">
<script>
pane.innerHTML = '<div style="width:60px;height:30px;background:#00f"></div>' +
  Array.from({length: 200}, (_, n) => `<div style="height:20px">Line ${n * 37}</div>`).join('');
let hits = 0, grip = null;
dot.onmousedown = () => { hits++; dot.style.background = 'black' };
block.onmousedown = e => { grip = [e.clientX - 260, e.clientY - 100]; e.preventDefault() };
onmouseup = () => grip = null;
onmousemove = e => grip && Object.assign(
  block.style, {left: e.clientX - grip[0] + 'px', top: e.clientY - grip[1] + 'px'});
const state = () => ({
  presses: log.filter(e => e.type == 'mousedown').length, hits, text: field.value,
  dragged: [block.offsetLeft - 260, block.offsetTop - 100].map(n => n * devicePixelRatio),
  scrolled: pane.scrollTop * devicePixelRatio});
</script>"""


class PageStage:
    def __init__(self, desktop, browser, display=1):
        self.desktop, self.display, self._browser = desktop, display, browser
        browser.show(PAGE)

    def state(self):
        return self._browser.js("state()")
