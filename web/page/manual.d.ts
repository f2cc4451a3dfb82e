/** A page of the manual, as `vite.config.js` renders it. */
declare module "*.md" {
  const sections: { title: string; html: string }[];
  export default sections;
}
