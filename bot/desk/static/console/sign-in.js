// The page shown while nobody is signed in.

import { field, Form, submitButton } from "../shared/controls.js";
import { focus, h } from "../shared/dom.js";
import { icon } from "../shared/icons.js";
import { expired, signIn } from "./session.js";

const form = new Form(async (credentials) => {
  await signIn(credentials);
  focus("h1");
});

export function signInPage() {
  const input = (name, props) => h("input", { name, required: true, ...props });
  return h(
    "main.sign-in.card",
    {},
    h("img", { src: "/static/icon.svg", alt: "", width: 40, height: 40 }),
    h("h1", {}, "Sign in to Attune"),
    form.view(
      [
        expired &&
          h(
            "p.banner.info",
            { role: "alert" },
            icon("info"),
            "Your session has ended. Sign in to carry on.",
          ),
        field(
          "Name",
          input("name", { autocomplete: "username", autocapitalize: "none", autofocus: true }),
        ),
        field(
          "Password",
          input("password", { type: "password", autocomplete: "current-password" }),
        ),
      ],
      submitButton("Sign in", "primary wide"),
    ),
    h("p.muted", {}, "No account, or a lost password? Ask a supervisor."),
  );
}
