// Starts one command in the jail. Workers' stored shells name this file, so it has to stay where it is.
await import(new URL("../dist/launcher.js", import.meta.url).href);
