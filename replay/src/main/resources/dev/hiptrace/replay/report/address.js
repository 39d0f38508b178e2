// The view's state, which lives in the address: reloading, sharing and the Back button all keep it.

const address = (() => {
  /** Browsers refuse to change the address as often as a drag would. */
  const WRITE_DELAY_MS = 100;
  const read = () => new URLSearchParams(location.hash.slice(1));
  const listeners = [];
  let state = read();
  let pendingWrite;

  function become(next) {
    const before = state;
    state = next;
    for (const { keys, listener } of listeners) {
      if (keys.some((key) => before.get(key) !== next.get(key))) listener();
    }
  }

  function write() {
    clearTimeout(pendingWrite);
    history.replaceState(null, "", `#${state}`);
  }

  addEventListener("hashchange", () => {
    clearTimeout(pendingWrite);
    become(read());
  });

  return {
    get: (key) => state.get(key),

    /** A value of null takes its key out. */
    set(changes) {
      const next = new URLSearchParams(state);
      for (const [key, value] of Object.entries(changes)) {
        if (value === null) next.delete(key);
        else next.set(key, value);
      }
      clearTimeout(pendingWrite);
      pendingWrite = setTimeout(write, WRITE_DELAY_MS);
      become(next);
    },

    /** Makes the present view one that the Back button returns to. */
    remember() {
      write();
      history.pushState(null, "", location.href);
    },

    /** The listener runs at the start, and whenever one of these keys changes. */
    on: (keys, listener) => listeners.push({ keys, listener }),

    start() {
      for (const { listener } of listeners) listener();
      document.getElementById(state.get("at"))?.scrollIntoView();
    },
  };
})();

function goToSection(id) {
  address.set({ at: id });
  const section = document.getElementById(id);
  section.scrollIntoView();
  (section.querySelector("canvas") ?? section).focus({ preventScroll: true });
}
