// What staff can do with a conversation: take it, pass it on, close it, or erase it.

import { button, field, options } from "../../shared/controls.js";
import { ask, dismiss } from "../../shared/dialog.js";
import { focus, h } from "../../shared/dom.js";
import { count } from "../../shared/format.js";
import { url } from "../../shared/http.js";
import { icon } from "../../shared/icons.js";
import { act, change } from "../remote.js";
import { chatLink, go } from "../route.js";
import { call, isSupervisor, me } from "../session.js";
import { toast } from "../toasts.js";
import { menu, menuItem } from "../widgets.js";
import { casePath, chatPath, isMine, openCase } from "./state.js";

// Each of these gives way to another, which the second half of a double click must not press.
const step = (label, run, props) => button(label, ({ detail }) => detail < 2 && run(), props);

export function actions(conversation) {
  const escalation = openCase(conversation);
  const mine = isMine(conversation);
  const unclaimed = escalation && !escalation.agent;
  const supervised = escalation && isSupervisor();
  const primary = { class: "primary" };
  const verb = mine ? "Transfer" : "Assign";
  // With a customer who has left, there is nobody to warn or to hand back.
  const talking = mine && conversation.state !== "ended";
  const more = [
    talking &&
      menuItem(escalation.warned ? "Warn again…" : "Warn the customer…", () => warn(escalation)),
    talking && menuItem("End the chat…", () => end(escalation), "bad"),
    !mine &&
      (unclaimed || supervised) &&
      menuItem("Hand back to the bot", () => close(escalation, "handed_back")),
    !mine && (unclaimed || supervised) && menuItem("Resolve", () => close(escalation, "solved")),
    isSupervisor() &&
      menuItem("Erase this chat…", () => erase("this chat", chatPath(conversation)), "bad"),
    isSupervisor() &&
      conversation.customer &&
      menuItem(
        "Erase this customer…",
        () => erase("every chat of this customer", url`/api/customers/${conversation.customer.id}`),
        "bad",
      ),
  ].filter(Boolean);
  return h(
    "div.buttons",
    {},
    (mine || supervised) && step(verb, () => transfer(escalation, verb), { symbol: "transfer" }),
    talking && step("Hand back", () => close(escalation, "handed_back"), { symbol: "bot" }),
    mine && step("Resolve", () => close(escalation, "solved"), { symbol: "check", ...primary }),
    unclaimed && step("Claim", () => take(`${casePath(escalation)}/claim`), primary),
    isSupervisor() &&
      !mine &&
      !unclaimed &&
      conversation.state !== "ended" &&
      step("Take over", () => take(`${chatPath(conversation)}/takeover`), primary),
    more.length > 0 &&
      menu(
        h(
          "summary.button.square",
          { "aria-label": "More actions", title: "More actions" },
          icon("more"),
        ),
        more,
      ),
  );
}

const take = (path) =>
  act(path, async () => {
    await change("POST", path);
    focus(".editor");
  });

// The button that was pressed is gone by now, so the focus needs somewhere to be.
function done(text) {
  dismiss();
  toast(text);
  focus(".conversation");
}

const close = (escalation, outcome) =>
  act(casePath(escalation), async () => {
    await change("POST", `${casePath(escalation)}/resolve`, { outcome });
    done(outcome === "solved" ? "Resolved." : "Handed back to the bot.");
  });

const transfer = (escalation, verb) =>
  act("transfer", async () => {
    const { staff } = await call("GET", "/api/staff");
    const free = staff.filter(
      ({ name, presence, load, capacity }) =>
        presence === "online" && load < capacity && name !== escalation.agent,
    );
    const targets = [
      ...free.map(({ name, load, capacity }) => [
        { agent: name },
        `${name} (${load} of ${capacity} cases)`,
      ]),
      ...me.all_teams.map((team) => [{ team }, `Team: ${team}`]),
      [{}, "The queue"],
    ];
    const labels = Object.fromEntries(
      targets.map(([target, label]) => [JSON.stringify(target), label]),
    );
    ask({
      title: `${verb} this case`,
      body: () => [
        field(
          "To",
          h("select", { name: "to" }, options(labels)),
          "Only colleagues who are online and have room are listed.",
        ),
        field(
          "Note (optional)",
          h("textarea", { name: "note", rows: 3 }),
          "The customer does not see it.",
        ),
      ],
      confirm: verb,
      async submit({ to, note }) {
        await change("POST", `${casePath(escalation)}/transfer`, {
          ...JSON.parse(to),
          note: note.trim() || undefined,
        });
        done("Transferred.");
      },
    });
  });

function warn(escalation) {
  ask({
    title: "Warn the customer?",
    body: () =>
      h(
        "p",
        {},
        "They get a fixed, calm message saying that the chat will end if the abuse goes on.",
      ),
    confirm: "Send warning",
    submit: () => change("POST", `${casePath(escalation)}/warn`),
  });
}

function end(escalation) {
  ask({
    title: "End this chat?",
    body: () =>
      h(
        "p",
        {},
        "Neither the bot nor an agent will answer in it again.",
        !escalation.warned && " The customer has not been warned.",
      ),
    confirm: "End chat",
    tone: "danger",
    async submit() {
      await change("POST", `${casePath(escalation)}/end`);
      done("The chat has ended.");
    },
  });
}

function erase(what, path) {
  ask({
    title: `Erase ${what}?`,
    body: () =>
      h(
        "p",
        {},
        "It is removed from the desk, the log and Rasa’s tracker store. This cannot be undone.",
      ),
    confirm: "Erase",
    tone: "danger",
    async submit() {
      const { chats } = await call("DELETE", path);
      go(chatLink());
      toast(`Erased ${count(chats, "chat")}.`);
    },
  });
}
