// The signed-in member's own presence, capacity and password.

import { avatar, button, field } from "../shared/controls.js";
import { ask } from "../shared/dialog.js";
import { h } from "../shared/dom.js";
import { count, sentence } from "../shared/format.js";
import { icon } from "../shared/icons.js";
import { isMuted, toggleSound } from "./chime.js";
import { outbox } from "./conversation/composer.js";
import { dotted, PRESENCE_TONES } from "./labels.js";
import { act } from "./remote.js";
import { call, me, signOut, updateMe } from "./session.js";
import { toast } from "./toasts.js";
import { menu, menuItem } from "./widgets.js";

const setPresence = (presence) => act("presence", () => updateMe({ presence }));

export const capacityField = (defaultValue) =>
  field(
    "Cases at once",
    h("input", { name: "capacity", type: "number", min: 1, max: 20, required: true, defaultValue }),
  );

export function accountMenu() {
  const presenceItem = ([presence, tone]) =>
    menuItem([dotted(sentence(presence), tone), presence === me.presence && icon("check")], () =>
      setPresence(presence),
    );
  return menu(
    h(
      "summary.account",
      { class: PRESENCE_TONES[me.presence], "aria-label": `Account: ${me.name}, ${me.presence}` },
      avatar(me.name),
      sentence(me.presence),
    ),
    h("p", {}, h("b", {}, me.name), h("small", {}, [sentence(me.role), ...me.teams].join(" · "))),
    Object.entries(PRESENCE_TONES).map(presenceItem),
    h("hr"),
    menuItem("Set capacity…", setCapacity),
    menuItem("Change password…", changePassword),
    menuItem(isMuted() ? "Turn on sound" : "Turn off sound", toggleSound),
    window.Notification?.permission === "default" &&
      menuItem("Turn on desktop alerts", () => Notification.requestPermission()),
    h("hr"),
    menuItem("Sign out", leave),
  );
}

function leave() {
  const unsent = outbox().items.filter(({ status }) => status !== "sent").length;
  const losses = [
    me.load && `${count(me.load, "case")} of yours will return to the queue.`,
    unsent && `${count(unsent, "unsent message")} will be lost.`,
  ].filter(Boolean);
  if (!losses.length) return act("sign out", signOut);
  const body = () => h("p", {}, losses.join(" "));
  return ask({ title: "Sign out?", body, confirm: "Sign out", submit: signOut });
}

function setCapacity() {
  const { capacity } = me;
  ask({
    title: "Set your capacity",
    body: () => capacityField(capacity),
    confirm: "Save",
    submit: (values) => updateMe({ capacity: Number(values.capacity) }),
  });
}

function changePassword() {
  const input = (name, props) =>
    h("input", {
      name,
      type: "password",
      required: true,
      autocomplete: `${name}-password`,
      ...props,
    });
  ask({
    title: "Change your password",
    body: () => [
      field("Current password", input("current")),
      field(
        "New password",
        input("new", { minlength: 12 }),
        "At least 12 characters. Your other sessions will end.",
      ),
    ],
    confirm: "Change password",
    async submit(values) {
      await call("POST", "/api/session/password", values);
      toast("Your password is changed.");
    },
  });
}

/** Offers a break after abuse, and the way back from one. */
export function presenceNotice() {
  const notice = (tone, words, label, presence) =>
    h(
      "div.banner",
      { class: tone },
      icon("cup"),
      h("p.grow", {}, words),
      button(label, () => setPresence(presence)),
    );
  if (me.presence !== "online") {
    return notice(
      "warn",
      `You are ${me.presence}, so no new cases are sent your way.`,
      "Go online",
      "online",
    );
  }
  const text = "You have dealt with several abusive chats. Would you like a break?";
  return me.break_suggested && notice("info", text, "Take a break", "away");
}
