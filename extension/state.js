// All that the extension keeps. The worker may be ended at any moment, so nothing lives in its memory.
// `withdrawn` holds the ids of the visits that the server has yet to delete.
export const UNPAIRED = { pairing: null, revoked: false, queue: [], withdrawn: [], dropped: 0, trouble: "" };
// `ending` holds the pairings that were given up here, until their server has confirmed it.
const DEFAULTS = { ...UNPAIRED, address: "", paused: false, ignored: [], ending: [] };

export const load = () => chrome.storage.local.get(DEFAULTS);

// `edit` takes the state and gives the parts to replace. The lock is shared by the worker and the popup.
export const change = (edit) => navigator.locks.request("state", async () => chrome.storage.local.set(edit(await load())));
