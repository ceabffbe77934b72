// The ways to give a photo, and what follows from each.
import type { Picture } from '@isotensor/cli/internal';
import { messageOf } from '../../command';
import { byId } from './dom';
import { showPhoto } from './photo-view';
import { race } from './race';
import { readPhoto } from './read-photo';

const FIRST_PHOTO = 'coffee.png';
const FIRST_CREDIT = 'Photograph by Rachel Michetti, courtesy of Pikolo Espresso Bar. CC0.';

const problem = byId('photo-problem');
const again = byId<HTMLButtonElement>('again');
const picker = byId<HTMLInputElement>('picker');

let photo: Picture | undefined;
let running: AbortController | undefined;
let lastRace = Promise.resolve();
/** Counts the photos given, so that one that is slow to decode cannot replace a later one. */
let given = 0;

function startRace(picture: Picture): void {
  running?.abort();
  const own = (running = new AbortController());
  again.textContent = 'Stop';
  again.disabled = false;
  lastRace = lastRace.then(async () => {
    await race(picture, own.signal);
    if (running !== own) return;
    running = undefined;
    again.textContent = 'Run again';
  });
}

/** A file that cannot be read leaves the last photo and its results as they are. */
async function usePhoto(file: Blob | Promise<Blob>, name: string, credit = ''): Promise<void> {
  const turn = ++given;
  try {
    const { canvas, picture } = await readPhoto(await file, name);
    if (turn !== given) return;
    problem.textContent = '';
    showPhoto(canvas, name, credit);
    startRace((photo = picture));
  } catch (thrown) {
    if (turn === given) problem.textContent = messageOf(thrown);
  }
}

function useFirstOf(files: FileList | null | undefined): boolean {
  const all = [...(files ?? [])];
  const file = all.find(({ type }) => type.startsWith('image/')) ?? all.at(0);
  if (!file) return false;
  void usePhoto(file, file.name);
  byId('photo').scrollIntoView({ block: 'nearest' });
  return true;
}

async function fetchFirstPhoto(): Promise<Blob> {
  const response = await fetch(FIRST_PHOTO);
  if (!response.ok) throw new Error(`${FIRST_PHOTO} did not load (HTTP ${response.status}). Choose a photo.`);
  return response.blob();
}

function acceptDrops(): void {
  const highlight = (isOver: boolean): boolean => document.body.classList.toggle('dropping', isOver);
  addEventListener('dragover', (event) => {
    event.preventDefault();
    highlight(true);
  });
  addEventListener('dragleave', ({ relatedTarget }) => highlight(relatedTarget !== null));
  addEventListener('drop', (event) => {
    event.preventDefault();
    highlight(false);
    if (!useFirstOf(event.dataTransfer?.files))
      problem.textContent = 'That was not a file. Save the photo first, or copy it and paste it here.';
  });
}

export function stopRace(): void {
  running?.abort();
}

export function startPhotoSection(): void {
  acceptDrops();
  addEventListener('paste', (event) => {
    if (useFirstOf(event.clipboardData?.files)) event.preventDefault();
  });
  byId('choose').addEventListener('click', () => picker.click());
  picker.addEventListener('change', () => {
    useFirstOf(picker.files);
    // Otherwise choosing the same file again would be no change.
    picker.value = '';
  });
  again.addEventListener('click', () => (running ? stopRace() : photo && startRace(photo)));
  void usePhoto(fetchFirstPhoto(), FIRST_PHOTO, FIRST_CREDIT);
}
