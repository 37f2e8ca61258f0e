// The bundler imports these files as their text.
declare module "*.py" {
  const text: string;
  export default text;
}
declare module "*.prism" {
  const text: string;
  export default text;
}
declare module "*.csv" {
  const text: string;
  export default text;
}
