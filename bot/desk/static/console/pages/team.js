// Staff accounts, and who is working now.

import { avatar, button, field, options } from "../../shared/controls.js";
import { ask } from "../../shared/dialog.js";
import { h } from "../../shared/dom.js";
import { sentence } from "../../shared/format.js";
import { url } from "../../shared/http.js";
import { capacityField } from "../account.js";
import { badge, dotted, meter, PRESENCE_TONES } from "../labels.js";
import { change, loaded, remote } from "../remote.js";
import { me } from "../session.js";
import { page, rowActions, table } from "../widgets.js";

const ROLES = { agent: "Agent", supervisor: "Supervisor" };
const NEW_MEMBER = { role: "agent", teams: [], capacity: 3 };

const COLUMNS = {
  Name: ({ name }) => h("div.spread", {}, avatar(name), h("b", {}, name)),
  Role: ({ role }) => ROLES[role],
  Presence: ({ presence }) => dotted(sentence(presence), PRESENCE_TONES[presence]),
  Cases: ({ load, capacity }) =>
    h("div.spread", {}, meter(load / capacity), `${load} of ${capacity}`),
  Teams: ({ teams }) => h("div.facts", {}, teams.length ? teams.map((team) => badge(team)) : "–"),
  "Recent abuse": ({ recent_abuse }) => recent_abuse,
  Actions: (member) =>
    rowActions(member, member.name, {
      Edit: edit,
      "Reset password": resetPassword,
      Remove: remove,
    }),
};

export const teamPage = () =>
  page(
    "Team",
    "Who can sign in, which cases reach them, and how much they hold now.",
    button("Add member", add, { symbol: "plus", class: "primary" }),
    loaded(remote("/api/staff"), ({ staff }) => table("Staff", COLUMNS, staff, ({ name }) => name)),
  );

function memberFields({ role, teams, capacity }) {
  const checkbox = (team) =>
    h(
      "label",
      {},
      h("input", { type: "checkbox", name: `team:${team}`, checked: teams.includes(team) }),
      team,
    );
  return [
    field("Role", h("select", { name: "role" }, options(ROLES, role))),
    me.all_teams.length > 0 &&
      h("fieldset.checkboxes", {}, h("legend", {}, "Teams"), me.all_teams.map(checkbox)),
    capacityField(capacity),
  ];
}

const parsed = (values) => ({
  name: values.name,
  role: values.role,
  teams: me.all_teams.filter((team) => values[`team:${team}`]),
  capacity: Number(values.capacity),
});

function add() {
  ask({
    title: "Add a member",
    body: () => [
      field(
        "Name",
        h("input", { name: "name", required: true, autocomplete: "off" }),
        "They sign in with it, and customers see it.",
      ),
      memberFields(NEW_MEMBER),
    ],
    confirm: "Add",
    submit: async (values) => showPassword(await change("POST", "/api/staff", parsed(values))),
  });
}

function edit(member) {
  ask({
    title: `Edit ${member.name}`,
    body: () => memberFields(member),
    confirm: "Save",
    submit: (values) => change("PATCH", url`/api/staff/${member.name}`, parsed(values)),
  });
}

function resetPassword({ name }) {
  ask({
    title: `Reset the password of ${name}?`,
    body: () => h("p", {}, "The current one stops working, and they are signed out."),
    confirm: "Reset password",
    submit: async () => showPassword(await change("POST", url`/api/staff/${name}/password`)),
  });
}

function remove({ name }) {
  ask({
    title: `Remove ${name}?`,
    body: () => h("p", {}, "They can no longer sign in, and their open cases return to the queue."),
    confirm: "Remove",
    tone: "danger",
    submit: () => change("DELETE", url`/api/staff/${name}`),
  });
}

function showPassword({ name, password }) {
  const select = ({ target }) => target.select();
  ask({
    title: `Pass this on to ${name}`,
    body: () =>
      field(
        "Password",
        h("input.secret", { readonly: true, value: password, onfocus: select }),
        "It is shown only now. They can change it after signing in.",
      ),
  });
}
