import { startPhotoSection, stopRace } from './photo-section';
import { startSuiteSection } from './suite-section';

startPhotoSection();
// Times that are taken while the suite runs would mean nothing.
startSuiteSection(stopRace);
