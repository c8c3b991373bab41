// Reads back a form that fields.html drew, and adds and removes the rows of its lists.
import { send } from "./commands.js";

const form = document.querySelector("[data-editor]");

const childrenOf = (node) =>
  [...node.querySelectorAll("[data-kind]")].filter(
    (each) => each.parentElement.closest("[data-kind]") === node,
  );
const textOf = (node) => node.querySelector("input, select, textarea").value;
const nameOf = (node) => node.parentElement.querySelector("[data-name]").value;

// Each gives undefined for a blank.
const READERS = {
  flag: (node) => node.querySelector("input").checked,
  number: (node) => (textOf(node) === "" ? undefined : Number(textOf(node))),
  choice: (node) => JSON.parse(textOf(node)) ?? undefined,
  text: (node) => (textOf(node) === "" && node.dataset.blank ? undefined : textOf(node)),
  list: (node) => childrenOf(node).map(read),
  map: (node) => Object.fromEntries(childrenOf(node).map((each) => [nameOf(each), read(each)])),
  object(node) {
    if (node.querySelector(":scope > label > [data-present]")?.checked === false) return undefined;
    return Object.fromEntries(childrenOf(node).map((each) => [each.dataset.key, read(each)]));
  },
};

function read(node) {
  return READERS[node.dataset.kind](node) ?? (node.dataset.blank === "null" ? null : undefined);
}

async function addRow(control) {
  const adder = control.parentElement;
  document.body.ariaBusy = "true";
  try {
    const response = await fetch(`${adder.dataset.rowsFrom}&example=${control.value}`);
    if (!response.ok) return;
    adder.previousElementSibling.insertAdjacentHTML("beforeend", await response.text());
  } finally {
    control.value = "";
    document.body.ariaBusy = null;
  }
}

form.addEventListener("click", ({ target }) => {
  target.closest("[data-remove-row]")?.parentElement.remove();
  const adder = target.closest("[data-rows-from] > button");
  if (adder) addRow(adder);
});

form.addEventListener("change", ({ target }) => {
  if (target.matches("[data-rows-from] > select") && target.value) addRow(target);
});

// The server judges the values: a browser cannot point at a field that is folded away.
form.noValidate = true;
form.addEventListener("submit", (event) => {
  event.preventDefault();
  const fields = { [form.dataset.editor]: read(form.querySelector("[data-kind]")) };
  send(form, { ...JSON.parse(form.dataset.sends), ...fields }, { then: "/gm/party" });
});
