/** The web app's bundler gathers the style sheets that components import. */
declare module '*.css';
