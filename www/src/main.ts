import { startBatches } from './batches/panel.js';
import { startDeviceBadge } from './device.js';
import { startRace } from './race/panel.js';
import { startSparse } from './sparse/panel.js';
import { startThreshold } from './threshold/panel.js';
import { startTabs } from './ui/tabs.js';
import { startThemeSwitch } from './ui/theme.js';

startThemeSwitch();
startDeviceBadge();
startTabs({ threshold: startThreshold, sparse: startSparse, batches: startBatches, race: startRace });
