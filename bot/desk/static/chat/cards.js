// The two things that the chat asks of a customer: a way to reach them, and a rating.

import { announce } from "../shared/announce.js";
import { button, field, Form, submitButton } from "../shared/controls.js";
import { h } from "../shared/dom.js";
import { count } from "../shared/format.js";
import { icon } from "../shared/icons.js";
import { focusComposer } from "./composer.js";
import { call, chat } from "./session.js";

const THANKS = "Thank you for your rating.";

const contactForm = new Form(async (values) => {
  await call("POST", "/contact", values);
  focusComposer();
});

const ratingForm = new Form(async ({ score, comment }) => {
  await call("POST", "/rating", { score: Number(score), comment });
  announce(THANKS);
  focusComposer();
});

const card = (title, ...content) =>
  h("section.card", { "aria-label": title }, h("h2", {}, title), ...content);

export function contactCard() {
  // An agent coming online must not wipe half an address.
  const underWay = chat.contactBegun && !["bot", "ended"].includes(chat.state);
  if (chat.contact_given || !(chat.contact_wanted || underWay)) return null;
  const oninput = () => {
    chat.contactBegun = true;
  };
  const input = (props) => h("input", { maxlength: 100, oninput, ...props });
  return card(
    "Leave your details",
    contactForm.view(
      [
        h("p.muted", {}, "The team will get back to you, even if you leave this page."),
        field("E-mail or phone", input({ name: "contact", autocomplete: "email", required: true })),
        field("Name (optional)", input({ name: "name", autocomplete: "name" })),
      ],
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
      "aria-label": count(score, "star"),
    }),
    icon("star"),
  );

export function ratingCard() {
  const ended = chat.state === "ended";
  if (chat.rating) return chat.ratingAsked && h("p.line.system", {}, THANKS);
  if (!ended && (!chat.rating_wanted || chat.ratingDeclined)) return null;
  chat.ratingAsked = true;
  const decline = () => {
    chat.ratingDeclined = true;
    focusComposer();
  };
  return card(
    "How did we do?",
    ratingForm.view(
      [
        h("div.stars", { role: "radiogroup", "aria-label": "Rating" }, [1, 2, 3, 4, 5].map(star)),
        field("Anything to add? (optional)", h("textarea", { name: "comment", maxlength: 1000 })),
      ],
      !ended && button("Not now", decline),
      submitButton("Send rating"),
    ),
  );
}
