// The photo, and the boxes on it.
import type { Picture } from '@isotensor/cli/internal';
import type { Detection } from '../../demo/detector';
import { caption, coloursOf } from '../../demo/labels';
import { byId, element } from './dom';

const frame = byId('frame');
const boxes = byId('boxes');
const found = byId('found');

export function showPhoto(canvas: HTMLCanvasElement, name: string, credit: string): void {
  canvas.role = 'img';
  canvas.ariaLabel = name;
  frame.style.setProperty('--ratio', String(canvas.width / canvas.height));
  frame.replaceChildren(canvas, boxes);
  byId('photo-name').textContent = name;
  byId('photo-credit').textContent = credit;
}

export function clearBoxes(note: string): void {
  boxes.replaceChildren();
  found.replaceChildren(element('li', 'note', note));
}

/** A label that would cover an earlier one moves to the bottom of its box. */
function untangle(labels: Element[]): void {
  const placed: DOMRect[] = [];
  for (const label of labels) {
    const { left, top, right, bottom } = label.getBoundingClientRect();
    const covers = placed.some(
      (to) => left < to.right && to.left < right && top < to.bottom && to.top < bottom,
    );
    label.classList.toggle('low', covers);
    placed.push(label.getBoundingClientRect());
  }
}

export function showBoxes(detections: Detection[], { width, height }: Picture): void {
  if (detections.length === 0) return clearBoxes('None of the 80 kinds of object that the model knows.');
  const colourOf = coloursOf(detections);
  const coloured = (detection: Detection, node: HTMLElement): HTMLElement => {
    node.style.setProperty('--colour', `rgb(${colourOf(detection).join(' ')})`);
    return node;
  };
  const labels = detections.map((detection) => element('span', 'label', caption(detection)));
  const outlines = detections.map((detection, i) => {
    const { left, top, right, bottom } = detection.box;
    const outline = coloured(detection, element('div', left > 0.7 * width ? 'box far' : 'box', labels[i]));
    const inset = [top / height, 1 - right / width, 1 - bottom / height, left / width];
    outline.style.inset = inset.map((share) => `${100 * share}%`).join(' ');
    return outline;
  });
  // The best is drawn last, and so lies on top.
  boxes.replaceChildren(...outlines.toReversed());
  untangle(labels);
  found.replaceChildren(...detections.map((each) => coloured(each, element('li', 'chip', caption(each)))));
}
