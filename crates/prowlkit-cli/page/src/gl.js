// WebGL programs, and batches that draw one shape many times.

/** Higher than any level, and finite, as shaders need. */
export const SKY = 1e30;

/** @typedef {Record<string, number | number[]>} Uniforms */

export class Program {
  /**
   * @param {WebGL2RenderingContext} gl
   * @param {string[]} sources The vertex shader, then the fragment shader.
   */
  constructor(gl, sources) {
    this.gl = gl;
    this.program = gl.createProgram();
    for (const [index, kind] of [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].entries()) {
      const shader = gl.createShader(kind);
      if (!shader) throw new Error("the graphics context was lost");
      gl.shaderSource(shader, sources[index]);
      gl.compileShader(shader);
      gl.attachShader(this.program, shader);
    }
    gl.linkProgram(this.program);
    if (!gl.getProgramParameter(this.program, gl.LINK_STATUS)) {
      throw new Error(`a shader was refused: ${gl.getProgramInfoLog(this.program)}`);
    }
  }

  /** @type {(batches: Batch[], uniforms: Uniforms) => void} */
  draw(batches, uniforms) {
    const { gl, program } = this;
    gl.useProgram(program);
    for (const [name, value] of Object.entries(uniforms)) {
      const location = gl.getUniformLocation(program, name);
      if (typeof value === "number") gl.uniform1f(location, value);
      else if (value.length === 2) gl.uniform2fv(location, value);
      else if (value.length === 3) gl.uniform3fv(location, value);
      else gl.uniformMatrix4fv(location, false, value);
    }
    for (const batch of batches) batch.draw();
  }
}

export class Batch {
  /** @type {number[]} */
  #pending = [];
  #copies = 0;
  #isStale = false;

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {number[]} corners Triangles, as nine numbers each.
   * @param {number} attributes How many groups of four numbers describe a copy.
   */
  constructor(gl, corners, attributes) {
    this.gl = gl;
    this.width = attributes * 4;
    this.layout = gl.createVertexArray();
    this.cornerBuffer = gl.createBuffer();
    this.copyBuffer = gl.createBuffer();
    this.cornerCount = 0;
    this.reshape(corners);
    gl.bindVertexArray(this.layout);
    gl.enableVertexAttribArray(0);
    gl.vertexAttribPointer(0, 3, gl.FLOAT, false, 0, 0);
    gl.bindBuffer(gl.ARRAY_BUFFER, this.copyBuffer);
    for (let index = 0; index < attributes; index++) {
      gl.enableVertexAttribArray(index + 1);
      gl.vertexAttribPointer(index + 1, 4, gl.FLOAT, false, this.width * 4, index * 16);
      gl.vertexAttribDivisor(index + 1, 1);
    }
  }

  /** @type {(corners: number[]) => void} */
  reshape(corners) {
    this.#upload(this.cornerBuffer, corners);
    this.cornerCount = corners.length / 3;
  }

  clear() {
    this.#pending = [];
    this.#isStale = true;
  }

  /** @type {(...numbers: number[]) => void} */
  push(...numbers) {
    this.#pending.push(...numbers);
    this.#isStale = true;
  }

  draw() {
    if (this.#isStale) {
      this.#upload(this.copyBuffer, this.#pending);
      this.#copies = this.#pending.length / this.width;
      this.#isStale = false;
    }
    if (this.#copies === 0 || this.cornerCount === 0) return;
    this.gl.bindVertexArray(this.layout);
    this.gl.drawArraysInstanced(this.gl.TRIANGLES, 0, this.cornerCount, this.#copies);
  }

  /** @type {(buffer: WebGLBuffer, numbers: number[]) => void} */
  #upload(buffer, numbers) {
    this.gl.bindBuffer(this.gl.ARRAY_BUFFER, buffer);
    this.gl.bufferData(this.gl.ARRAY_BUFFER, new Float32Array(numbers), this.gl.DYNAMIC_DRAW);
  }
}

export class Surfaces extends Batch {
  /**
   * @param {WebGL2RenderingContext} gl
   * @param {number[]} corners
   * @param {Color} [color] If given, the triangles are drawn once, where they are, in this colour.
   */
  constructor(gl, corners, color) {
    super(gl, corners, 4);
    if (color) this.add([0, 0, 0], [0, 0, 0, 1], [1, 1, 1], color);
  }

  /** @type {(position: Vec, rotation: Quat, scale: Vec, color: Color, isBox?: boolean, foot?: number) => void} */
  add(position, rotation, scale, color, isBox = false, foot = SKY) {
    this.push(...position, foot, ...rotation, ...scale, Number(isBox), ...color);
  }
}

export class Lines extends Batch {
  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    super(gl, [0, -1, 0, 1, -1, 0, 1, 1, 0, 0, -1, 0, 1, 1, 0, 0, 1, 0], 3);
  }

  /** @type {(points: Vec[], color: Color, pixels: number) => void} */
  add(points, color, pixels) {
    for (let index = 1; index < points.length; index++) {
      this.push(...points[index - 1], pixels, ...points[index], 0, ...color);
    }
  }
}
