// Gradio draws answers as they arrive, so a slow one would wipe out what a later click showed.
const LONGEST_WAIT_MS = 10000;
const { root, components, dependencies } = window.gradio_config;
const events = `${root.replace(/\/$/, "")}/gradio_api/run/`;
const outputsOf = new Map(dependencies.map(({ id, outputs }) => [id, outputs]));
const dropdowns = new Set(components.filter(({ type }) => type === "dropdown").map(({ id }) => id));
const lastFor = new Map(); // component -> when the latest request that draws it is over
const unordered = window.fetch.bind(window);
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
let choice;

async function answerAfter(earlier, request) {
  const answer = await request;
  const body = await answer.arrayBuffer();
  await Promise.race([Promise.all(earlier), pause(LONGEST_WAIT_MS)]);
  return new Response(body, answer);
}

window.fetch = (address, options = {}) => {
  if (!String(address).startsWith(events)) return unordered(address, options);
  const { fn_index: event, trigger_id: trigger } = JSON.parse(options.body);
  const outputs = outputsOf.get(event);
  if (options.body === choice?.body) {
    const unchanged = { data: outputs.map(() => ({ __type__: "update" })) };
    return choice.over.then(() => Response.json(unchanged));
  }
  const earlier = outputs.map((id) => lastFor.get(id));
  const answer = answerAfter(earlier, unordered(address, options));
  const over = Promise.allSettled([answer]).then(() => pause(0));
  for (const id of outputs) lastFor.set(id, over);
  // A dropdown sends each choice twice in one instant: for the click, and for the blur after it.
  if (dropdowns.has(trigger)) {
    choice = { body: options.body, over };
    setTimeout(() => (choice = undefined));
  }
  return answer;
};
