"""Work a report with key presses alone, and print as JSON what was reached and copied.

usage: report_keyboard.py BROWSE INDEX
"""

import json
import os
import subprocess
import sys
import time

KEYS = {"Tab": (9, ""), "Enter": (13, "\r")}
CONTROLS = "[...document.querySelectorAll('a[href], button, input, select, summary, [tabindex]')]"
VISIBLE = f"{CONTROLS}.filter(each => each.checkVisibility())"


class Browser:
    """Chromium, driven over the DevTools pipe."""

    def __init__(self, browse, page):
        pipes = 'exec "$@" --remote-debugging-pipe 3<&0 4>&1 </dev/null >/dev/null'
        self.process = subprocess.Popen(
            ["sh", "-c", pipes, "sh", browse, page, "light"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self.unread, self.count, self.session = b"", 0, {}
        target = wait_for(self.find_page)
        attached = self.call("Target.attachToTarget", targetId=target, flatten=True)
        self.session = {"sessionId": attached["sessionId"]}
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)

    def find_page(self):
        targets = self.call("Target.getTargets")["targetInfos"]
        return next((each["targetId"] for each in targets if each["url"][:5] == "file:"), None)

    def send(self, method, **params):
        self.count += 1
        message = {"id": self.count, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(message).encode() + b"\0")
        self.process.stdin.flush()

    def call(self, method, **params):
        self.send(method, **params)
        while True:
            while b"\0" not in self.unread:
                self.unread += os.read(self.process.stdout.fileno(), 65536) or sys.exit("it died")
            text, self.unread = self.unread.split(b"\0", 1)
            answer = json.loads(text)
            if answer.get("id") == self.count:
                return answer.get("result", {})

    def value(self, expression):
        answer = self.call("Runtime.evaluate", expression=expression, returnByValue=True)
        return answer.get("result", {}).get("value")

    def press(self, key, **more):
        code, text = KEYS.get(key, (0, ""))
        for kind in ("keyDown", "keyUp"):
            event = {
                "type": kind,
                "key": key,
                "windowsVirtualKeyCode": code,
                "text": text,
            }
            self.call("Input.dispatchKeyEvent", **event, **more)

    def tab_to(self, selector):
        for _ in range(100):
            self.press("Tab")
            if self.value(f"document.activeElement.matches('{selector}')"):
                return
        sys.exit(f"Tab never reaches {selector}")

    def close(self):
        self.session = {}
        self.send("Browser.close")
        self.process.wait()


def wait_for(look):
    for _ in range(600):
        if found := look():
            return found
        time.sleep(0.05)
    sys.exit("the page did not load")


def try_page(browser, path):
    loaded = f"location.href.includes('{path}') && document.readyState == 'complete'"
    wait_for(lambda: browser.value(loaded))
    controls = browser.value(f"{VISIBLE}.length")
    marked = set()
    for _ in range(controls):
        browser.press("Tab")
        if browser.value("getComputedStyle(document.activeElement).outlineStyle != 'none'"):
            marked.add(browser.value(f"{VISIBLE}.indexOf(document.activeElement)"))
    browser.tab_to("button")
    browser.press("Enter")
    label = browser.value("document.activeElement.textContent")
    browser.value("document.body.appendChild(document.createElement('textarea')).focus()")
    browser.press("v", commands=["paste"])
    pasted = browser.value("document.activeElement.value")
    return {
        "unreached": controls - len(marked - {-1}),
        "label": label,
        "pasted": pasted,
    }


def main():
    browser = Browser(*sys.argv[1:])
    try:
        index = try_page(browser, "index.html")
        browser.tab_to(".matrix td a")
        browser.press("Enter")
        print(json.dumps([index, try_page(browser, "/cells/")]))
    finally:
        browser.close()


main()
