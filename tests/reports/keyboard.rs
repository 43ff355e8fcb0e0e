//! Using the review page in Chromium, as a marker does.

use serde_json::{Value, json};

use crate::chromium::Chromium;

/// Gives up with an exception, so that a test says what it waited for.
const UNTIL: &str = "async (test) => {
    for (const start = Date.now(); !test(); await new Promise((go) => setTimeout(go, 5))) {
        if (Date.now() - start > 60000) throw new Error(document.body.innerText);
    }
}";

impl Chromium {
    pub fn review(&mut self, url: &str) {
        let screen = json!({"width": 1360, "height": 800, "deviceScaleFactor": 1, "mobile": false});
        self.call("Emulation.setDeviceMetricsOverride", screen);
        self.visit(url);
        self.until("document.body.ariaBusy === 'false'");
    }

    /// Types, and waits for the page after each named key, such as `{Enter}`, and at the end.
    pub fn press(&mut self, keys: &str) {
        keys.split_inclusive('}').for_each(|keys| self.rush(keys));
    }

    /// Types without waiting between keys.
    pub fn rush(&mut self, keys: &str) {
        let mut rest = keys;
        while let Some(first) = rest.chars().next() {
            let (key, after) = match rest.strip_prefix('{').and_then(|it| it.split_once('}')) {
                Some(named) => named,
                None => rest.split_at(first.len_utf8()),
            };
            let (text, code) = match key {
                "Enter" => ("\r", 13),
                "Backspace" => ("", 8),
                "Tab" => ("", 9),
                " " => (" ", 32),
                _ if key.chars().count() > 1 => ("", 0),
                _ => (key, 0),
            };
            for kind in ["keyDown", "keyUp"] {
                let event =
                    json!({"type": kind, "key": key, "text": text, "windowsVirtualKeyCode": code});
                self.call("Input.dispatchKeyEvent", event);
            }
            rest = after;
        }
        self.until("document.body.ariaBusy === 'false'");
    }

    /// With the mouse, `times` in quick succession.
    pub fn click(&mut self, selector: &str, times: u32) {
        let middle = "(box => [box.x + box.width / 2, box.y + box.height / 2])";
        let at = self.evaluate(&format!(
            "{middle}(document.querySelector({selector:?}).getBoundingClientRect())"
        ));
        for count in 1..=times {
            for kind in ["mousePressed", "mouseReleased"] {
                let event = json!({"type": kind, "x": at[0], "y": at[1], "button": "left", "clickCount": count});
                self.call("Input.dispatchMouseEvent", event);
            }
        }
        self.until("document.body.ariaBusy === 'false'");
    }

    #[track_caller]
    pub fn until(&mut self, condition: &str) {
        self.evaluate(&format!("({UNTIL})(() => {condition})"));
    }

    pub fn text_of(&mut self, selector: &str) -> String {
        let text = self.evaluate(&format!("document.querySelector({selector:?})?.innerText"));
        text.as_str().unwrap_or_default().to_owned()
    }

    /// What the page threw, or was not allowed to do.
    pub fn complaints(&self) -> Vec<&Value> {
        ["Log.entryAdded", "Runtime.exceptionThrown"]
            .map(|kind| self.events(kind))
            .concat()
    }
}
