// JSON in the browser's storage. A framed page may be refused it, and then only remembers
// until it is reloaded.

function store(area) {
  const memory = new Map();
  return {
    get refused() {
      try {
        return !window[area];
      } catch {
        return true;
      }
    },
    get(key) {
      if (memory.has(key)) return memory.get(key);
      try {
        return JSON.parse(window[area].getItem(`attune:${key}`));
      } catch {
        return null;
      }
    },
    set(key, value) {
      try {
        if (value) window[area].setItem(`attune:${key}`, JSON.stringify(value));
        else window[area].removeItem(`attune:${key}`);
        memory.delete(key);
      } catch {
        memory.set(key, value);
      }
    },
  };
}

export const browserStore = store("localStorage");
export const tabStore = store("sessionStorage");
