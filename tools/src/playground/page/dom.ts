// The page is built from nodes alone and never from markup, so a name from a file, a model or a driver stays text.

export function byId<Type extends HTMLElement = HTMLElement>(id: string): Type {
  return document.getElementById(id) as Type;
}

export function element(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

export type Tone = 'good' | 'warn' | 'bad';

export function badge(tone: Tone, text: string): HTMLElement {
  return element('span', `badge ${tone}`, text);
}
