// What the parts of a conversation's pane need to know about it.

import { url } from "../../shared/http.js";
import { me, now } from "../session.js";

export const chatPath = ({ id }) => url`/api/conversations/${id}`;
export const messagePath = (conversation, { seq }) => `${chatPath(conversation)}/messages/${seq}`;
export const casePath = ({ id }) => `/api/escalations/${id}`;

export const openCase = ({ escalation }) => (escalation?.closed_at === null ? escalation : null);
export const isMine = (conversation) => openCase(conversation)?.agent === me.name;

// The desk stores a message before the model reads it, and until then nobody knows whether to mask
// it. If the model is down, the message is shown all the same.
const READ_WITHIN_SECONDS = 5;

export const awaitsReading = ({ sender, reading, intent, at }) =>
  sender === "customer" && !reading && !intent && now() < at + READ_WITHIN_SECONDS;

export const customerMessages = ({ messages }) =>
  messages.filter((message) => message.sender === "customer" && !awaitsReading(message));

// Abusive messages that this member has chosen to read.
const revealed = new Set();
const keyOf = (conversation, message) => `${message.seq} ${conversation.id}`;

export const isMasked = (conversation, message) =>
  message.abusive && !revealed.has(keyOf(conversation, message));

export function toggleMask(conversation, message) {
  const key = keyOf(conversation, message);
  if (!revealed.delete(key)) revealed.add(key);
}
