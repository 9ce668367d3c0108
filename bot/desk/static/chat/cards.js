// The two things that the chat asks of a customer: a way to reach them, and a rating.

import { announce } from "../shared/announce.js";
import { button, field, Form, submitButton } from "../shared/controls.js";
import { focus, h } from "../shared/dom.js";
import { count } from "../shared/format.js";
import { icon } from "../shared/icons.js";
import { tabStore } from "../shared/storage.js";
import { focusComposer } from "./composer.js";
import { call, chat } from "./session.js";

const THANKS = "Thank you for your rating.";

// What has been put into the cards, so that a reload keeps it.
const key = () => `cards:${chat.credentials?.id}`;
const entered = () => tabStore.get(key()) ?? {};
const enter = (changes) => tabStore.set(key(), { ...entered(), ...changes });
const kept = (name) => ({
  name,
  value: entered()[name] ?? "",
  oninput: ({ target }) => enter({ [name]: target.value }),
});

const contactForm = new Form(async (values) => {
  await call("POST", "/contact", values);
  closeContactCard();
});

const ratingForm = new Form(async ({ score, comment }) => {
  await call("POST", "/rating", { score: Number(score), comment });
  announce(THANKS);
  focusComposer();
});

const card = (title, ...content) =>
  h("section.card", { key: title, "aria-label": title }, h("h2", {}, title), ...content);

export function openContactCard() {
  enter({ opened: true });
  focus(".card input");
}

function closeContactCard() {
  enter({ opened: false, contact: "", name: "" });
  focusComposer();
}

export function contactCard() {
  if (chat.contact_given || ["bot", "ended"].includes(chat.state)) return null;
  // Unasked, it would push a notice off a phone's screen, and that may be a helpline. Once open it
  // stays, so that an agent coming online does not wipe half an address.
  if (!entered().opened) {
    const offer = button("Leave your details", openContactCard);
    return chat.contact_wanted && h("div.choices", { key: "offer" }, offer);
  }
  const input = (name, props) => h("input", { maxlength: 100, ...kept(name), ...props });
  return card(
    "Leave your details",
    contactForm.view(
      [
        h("p.muted", {}, "The team will get back to you, even if you leave this page."),
        field("E-mail or phone", input("contact", { autocomplete: "email", required: true })),
        field("Name (optional)", input("name", { autocomplete: "name" })),
      ],
      button("Cancel", closeContactCard),
      submitButton("Send details"),
    ),
  );
}

const star = (score) =>
  h(
    "label.star",
    {},
    h("input", {
      type: "radio",
      name: "score",
      value: score,
      required: true,
      checked: entered().score === score,
      onchange: () => enter({ score }),
      "aria-label": count(score, "star"),
    }),
    icon("star"),
  );

export function ratingCard() {
  const ended = chat.state === "ended";
  if (chat.rating) return chat.ratingAsked && h("p.line.system", {}, THANKS);
  if (!chat.rating_wanted || (entered().declined && !ended)) return null;
  if (!chat.ratingAsked) announce("You can rate this chat, after the last message.");
  chat.ratingAsked = true;
  const decline = () => {
    enter({ declined: true });
    focusComposer();
  };
  return card(
    "How did we do?",
    ratingForm.view(
      [
        h("div.stars", { role: "radiogroup", "aria-label": "Rating" }, [1, 2, 3, 4, 5].map(star)),
        field(
          "Anything to add? (optional)",
          h("textarea", { ...kept("comment"), maxlength: 1000 }),
        ),
      ],
      !ended && button("Not now", decline),
      submitButton("Send rating"),
    ),
  );
}
