/* global document */

export function control(tag, properties, changed) {
  const element = Object.assign(document.createElement(tag), properties);
  for (const type of ['value-changed', 'checked-changed']) {
    element.addEventListener(type, ({ detail }) => changed?.(detail.value));
  }
  return element;
}
