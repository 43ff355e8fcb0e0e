// Above the work: what the marker has to look at, with a button for each way to settle it.

import { button, byId, el, fill, kbd } from "./dom.js";
import { namesAreHidden, veiled } from "./names.js";
import { session } from "./session.js";

const ABOUT_FILES = ["not-graded", "would-score", "misnamed", "files-left-out", "worse-attempt", "chosen-file"];
/** These quote only what markers wrote. Others may quote a path, a team or a classmate. */
const NAMELESS = ["rescaled", "stranded", "would-score", "misnamed", "format"];

export function drawNotices(actions) {
  const { disputes, attention, carriable, notes } = session.panel;
  fill(
    byId("notices"),
    disputes.map((dispute) => drawDispute(dispute, actions)),
    [...Map.groupBy(attention, (notice) => notice.kind).values()].map((alike) => drawNotice(alike, actions)),
    carriable.map((old, index) => drawOffer(old, index, actions)),
    notes.map((note) => el("p.callout", {}, veiled(note))),
  );
}

function drawDispute({ topic, sides, can_add_up }, actions) {
  const keep = ({ change, by, words, origin }) =>
    button("remark.side", () => actions.keep({ change }), el("b", {}, `Keep ${by}'s`), el("span.words", {}, veiled(words), origin.startsWith("copy ") && el("span.aside", {}, " from a copy")));
  const addUp = () => actions.keep({ change: sides.at(-1).change, adds_up: true });
  return el(
    "section.callout.caution.dispute",
    {},
    el("p", {}, can_add_up ? "One change may have been entered twice." : `Markers disagree on ${topic}.`),
    sides.map(keep),
    can_add_up && button("remark.side", addUp, el("b", {}, "Keep both"), el("span.words", {}, "They add up")),
  );
}

/** Those of one kind are settled together. */
function drawNotice(alike, actions) {
  const [{ kind, meaning, can_settle }] = alike;
  const isPlain = !namesAreHidden() || NAMELESS.includes(kind);
  return el(
    "div.callout.caution",
    {},
    el("p", {}, isPlain ? alike.map(({ reason }) => reason).join("\n") : `${meaning[0].toUpperCase()}${meaning.slice(1)}.`),
    ABOUT_FILES.includes(kind) && button("quiet", actions.files, "Choose files ", kbd("f")),
    can_settle
      ? [button("quiet", () => actions.settle(kind), "Seen ", kbd("s")), button("quiet", () => actions.settleAll(kind), "Seen, for all")]
      : button("quiet", actions.override, "Set the mark ", kbd("o")),
  );
}

function drawOffer(old, index, actions) {
  const words = old.remark ? `Replace “${old.remark.text}” for everybody… ` : `Carry everybody's marks for ${old.criterion.name}… `;
  return el("p.offer", {}, button("primary", () => actions.carry(old), words, index === 0 && kbd("t")));
}
