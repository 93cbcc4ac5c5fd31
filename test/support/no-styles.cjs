// Stands for a style sheet that a component imports, which only the browser's bundle needs.
module.exports = {};
