"""Drives a browser with real input: drive.py BROWSER PAGE STEPS PROFILE.

Chromium is driven through its DevTools pipe, and Firefox through Marionette on the loopback address. Firefox
needs a display for WebGL, such as that of xvfb-run. Each line of the steps is a verb and the rest:

    run CODE        runs statements in the page
    note NAME EXPR  puts the expression's value in the result, which is printed as JSON
    click EXPR, double EXPR, point EXPR
                    the mouse, at an element's middle or at a {clientX, clientY}
    key CODE, down CODE, up CODE
    reload, back    the second goes to another page first
    open NAME       another page in the same folder
    shot FILE       a screenshot
"""

import base64
import json
import os
import socket
import subprocess
import sys
import time
from pathlib import Path

WIDTH, HEIGHT = (int(size) for size in os.environ.get("WINDOW", "700x760").split("x"))
# Each key's own letter, its WebDriver letter, and its Windows code.
KEYS = {"Space": (" ", " ", 32), "ArrowLeft": ("ArrowLeft", "\ue012", 37), "ArrowRight": ("ArrowRight", "\ue014", 39)}
SETTLE = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => done(0))))"


def key_of(code):
    return KEYS.get(code) or (code[-1].lower(), code[-1].lower(), ord(code[-1]))


class Chromium:
    def __init__(self, profile):
        flags = "--headless --no-first-run --disable-background-networking --disable-component-update --disable-sync"
        flags += " --use-angle=swiftshader --enable-unsafe-swiftshader --remote-debugging-pipe"
        flags += " --no-sandbox" if os.geteuid() == 0 else ""
        command = f'exec chromium {flags} --user-data-dir="$0" 3<&0 4>&1 >/dev/null 2>&1'
        self.process = subprocess.Popen(["sh", "-c", command, profile], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.session, self.count, self.unread = {}, 0, b""
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        self.call("Emulation.setDeviceMetricsOverride", width=WIDTH, height=HEIGHT, deviceScaleFactor=1, mobile=False)
        self.call("Page.enable")

    def receive(self):
        while b"\0" not in self.unread:
            self.unread += self.process.stdout.read1() or sys.exit("Chromium has ended")
        message, self.unread = self.unread.split(b"\0", 1)
        return json.loads(message)

    def call(self, method, **params):
        self.count += 1
        self.process.stdin.write(json.dumps({"id": self.count, "method": method, "params": params, **self.session}).encode() + b"\0")
        self.process.stdin.flush()
        while (reply := self.receive()).get("id") != self.count:
            pass
        if "error" in reply or "exceptionDetails" in reply["result"]:
            sys.exit(f"{method} {params}: {reply}")
        return reply["result"]

    def load(self, method, **params):
        self.call(method, **params)
        while self.receive().get("method") != "Page.frameStoppedLoading":
            pass

    def open(self, url):
        self.load("Page.navigate", url=url)

    def reload(self):
        self.load("Page.reload")

    def back(self):
        self.load("Page.navigateToHistoryEntry", entryId=self.call("Page.getNavigationHistory")["entries"][-2]["id"])

    def value(self, code):
        return self.call("Runtime.evaluate", expression=code, returnByValue=True, awaitPromise=True)["result"].get("value")

    def mouse(self, x, y, clicks):
        self.call("Input.dispatchMouseEvent", type="mouseMoved", x=x, y=y)
        for count in range(1, clicks + 1):
            for kind, held in (("mousePressed", 1), ("mouseReleased", 0)):
                self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", buttons=held, clickCount=count)

    def key(self, kind, code):
        name, _, number = key_of(code)
        self.call("Input.dispatchKeyEvent", type=kind, code=code, key=name, windowsVirtualKeyCode=number, text=name if len(name) == 1 else "")

    def screenshot(self):
        return self.call("Page.captureScreenshot")["data"]


class Firefox:
    # With no names resolved, it cannot call home.
    SETTINGS = {"marionette.port": 0, "network.dns.disabled": True, "webgl.force-enabled": True, "dom.ipc.processPrelaunch.enabled": False}

    def __init__(self, profile):
        Path(profile).mkdir(exist_ok=True)
        Path(profile, "user.js").write_text("".join(f'user_pref("{name}", {json.dumps(value)});\n' for name, value in self.SETTINGS.items()))
        command = ["firefox-esr", "--marionette", "--no-remote", "--profile", profile, f"--window-size={WIDTH},{HEIGHT + 85}"]
        self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, env={**os.environ, "HOME": profile})
        port = Path(profile, "MarionetteActivePort")
        while not (port.exists() and port.read_text()):
            if self.process.poll() is not None:
                sys.exit("Firefox has ended")
            time.sleep(0.05)
        self.stream = socket.create_connection(("127.0.0.1", int(port.read_text()))).makefile("rwb")
        self.receive()
        self.call("NewSession")
        self.call("SetWindowRect", width=WIDTH, height=HEIGHT + 85)

    def receive(self):
        size = b"".join(iter(lambda: self.stream.read(1) or sys.exit("Firefox has ended"), b":"))
        return json.loads(self.stream.read(int(size)))

    def call(self, method, **params):
        message = json.dumps([0, 1, f"WebDriver:{method}", params]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        _, _, error, result = self.receive()
        return sys.exit(f"{method} {params}: {error}") if error else result

    def open(self, url):
        self.call("Navigate", url=url)

    def reload(self):
        self.call("Refresh")

    def back(self):
        self.call("Back")

    def value(self, code):
        # Only an element of the page's own sees its constants, and only that may run under its policy.
        script = """const element = document.createElement("script");
            element.textContent = `window.answer = (async () => ${arguments[0]})().then(JSON.stringify)`;
            document.head.append(element);
            return window.answer;"""
        return json.loads(self.call("ExecuteScript", script=script, args=[code])["value"] or "null")

    def mouse(self, x, y, clicks):
        presses = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")] * clicks
        moves = [{"type": "pointerMove", "x": x, "y": y}, *presses]
        self.call("PerformActions", actions=[{"type": "pointer", "id": "mouse", "actions": moves}])
        # Or else the next click would count as a double one.
        self.call("ReleaseActions")

    def key(self, kind, code):
        self.call("PerformActions", actions=[{"type": "key", "id": "keys", "actions": [{"type": kind, "value": key_of(code)[1]}]}])

    def screenshot(self):
        return self.call("TakeScreenshot", full=False)["value"]


# The page's controls stick to the top of the window, so an element is scrolled to the bottom.
PLACE = """((target) => {
  if (!(target instanceof Element)) return [target.clientX, target.clientY];
  target.scrollIntoView({ block: "nearest" });
  const middle = ({ x, y, width, height } = target.getBoundingClientRect()) => [x + width / 2, y + height / 2];
  if (!target.contains(document.elementFromPoint(...middle()))) target.scrollIntoView({ block: "end" });
  return middle();
})"""


def follow(browser, page, steps):
    notes = {}
    for verb, _, rest in (line.strip().partition(" ") for line in steps.splitlines() if line.strip()):
        if verb == "run":
            browser.value(f"(() => {{ {rest}; }})()")
        elif verb == "note":
            name, _, code = rest.partition(" ")
            notes[name] = browser.value(code)
            continue
        elif verb in ("point", "click", "double"):
            browser.mouse(*map(round, browser.value(f"{PLACE}({rest})")), ("point", "click", "double").index(verb))
        elif verb in ("key", "down", "up"):
            for kind in {"key": ("keyDown", "keyUp"), "down": ("keyDown",), "up": ("keyUp",)}[verb]:
                browser.key(kind, rest)
        elif verb == "back":
            browser.open(page.parent.as_uri() + "/")
            browser.back()
        elif verb == "reload":
            browser.reload()
        elif verb == "open":
            browser.open(page.with_name(rest).as_uri())
        elif verb == "shot":
            Path(rest).write_bytes(base64.b64decode(browser.screenshot()))
        else:
            sys.exit(f"unknown step: {verb}")
        browser.value(SETTLE)
    return notes


def main(name, page, steps, profile):
    browser = {"chromium": Chromium, "firefox-esr": Firefox}[name](profile)
    try:
        browser.open(Path(page).resolve().as_uri())
        browser.value(SETTLE)
        print(json.dumps(follow(browser, Path(page).resolve(), Path(steps).read_text())))
    finally:
        browser.process.terminate()
        browser.process.wait()


main(*sys.argv[1:])
