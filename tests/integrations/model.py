"""A scripted model behind a streaming chat completions endpoint. It aims from what it is sent."""

import base64
import json
import re
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

from tests.rig.sight import find


class Model(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.conversation = ""
        self.script = self._script()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def images(self):
        found = re.findall(r"data:image/\w+;base64,([\w+/=]+)", self.conversation)
        return [base64.b64decode(image) for image in found]

    def _script(self):
        frame = yield from self._look("computer_screenshot")
        frame = yield from self._look(
            "computer_zoom", x=60, y=30, width=120, height=120, frame=frame
        )
        x, y = find(self.images()[-1])
        yield "computer_mouse_click", {"x": x, "y": y, "frame": frame}

    def _look(self, tool, **arguments):
        yield tool, arguments
        frame = re.findall(r"[Ff]rame ([a-z]{4}\d+)", self.conversation)[-1]
        if paths := re.findall(r"MEDIA:([\w/.-]+\.png)", self.conversation):
            yield "vision_analyze", {"image_url": paths[-1], "question": "Where is the dot?"}
        return frame

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        names = [tool["function"]["name"] for tool in request.get("tools", [])]
        delta, finish = {"role": "assistant", "content": "Done."}, "stop"
        if names:
            self.server.conversation = json.dumps(request["messages"])
        if names and (step := next(self.server.script, None)):
            [name] = [name for name in names if name.endswith(step[0])]
            function = {"name": name, "arguments": json.dumps(step[1])}
            number = len(request["messages"])
            call = {"index": 0, "id": f"call{number}", "type": "function", "function": function}
            delta, finish = {"role": "assistant", "tool_calls": [call]}, "tool_calls"
        choice = {"index": 0, "delta": delta, "finish_reason": finish}
        chunk = {"id": "c", "object": "chat.completion.chunk", "choices": [choice]}
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        self.wfile.write(f"data: {json.dumps(chunk)}\n\ndata: [DONE]\n\n".encode())

    def log_message(self, *_):
        pass
