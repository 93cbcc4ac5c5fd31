// Prompts are Markdown files that the source imports as text.
module.exports = { process: (source) => ({ code: `export default ${JSON.stringify(source)};` }) };
