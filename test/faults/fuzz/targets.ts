import { addressTargets } from './targets/addresses.ts';
import { contentTargets } from './targets/content.ts';
import { messageTargets } from './targets/messages.ts';
import { patchTargets } from './targets/patches.ts';
import { serviceTargets } from './targets/service.ts';
import { settingsTargets } from './targets/settings.ts';

export { closeService } from './targets/service.ts';

export const TARGETS = [
  patchTargets,
  settingsTargets,
  contentTargets,
  messageTargets,
  addressTargets,
  serviceTargets,
].flat();
