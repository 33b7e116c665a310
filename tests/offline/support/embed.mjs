/** Embeds a text with what `load` gave. */
export async function embedWith({ model, supply }, text) {
  const job = model.embed(text);
  await supply(job);
  return job.finish();
}
