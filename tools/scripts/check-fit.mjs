// bundle.mjs puts this at the start of every package that builds on core, and fills in the two constants.
/* global PACKAGE_NAME, PACKAGE_VERSION */
import { checkFit } from '@isotensor/core/internal';

checkFit(PACKAGE_NAME, PACKAGE_VERSION);
