// The form in which Vite and webpack find a worker and bundle it.
new Worker(new URL('./in-worker.mjs', import.meta.url), { type: 'module' }).onmessage = ({ data }) => console.log(data);
