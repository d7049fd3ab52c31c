// Draws a frame: shadows, the lit level, the figures, then what is see-through.

/** @import { Camera } from "#camera" */
/** @import { Lines, Surfaces } from "#gl" */
import { Program, SKY } from "#gl";
import { axesAlong, normalised, projection, times } from "#math";
import { LINE, SHADOW, SURFACE } from "#shaders";
import { onNewKey } from "#time";

const SHADOW_SIZE = 2048;
const SUN = normalised([-0.45, 0.8, 0.4]);

/** What each layer adds to, anew for each frame. */
export class Frame {
  /** @type {Surfaces[]} Opaque, and casting shadows. */
  solids = [];
  /** Changes whenever `solids` does. */
  epoch = 0;
  /** Whether `solids` lose most of their colour, so that the colours over them match the legend. */
  isGreyed = false;
  /** @type {Surfaces[]} Lit and see-through. */
  glass = [];
  /** @type {Surfaces[]} Lit, never cut, and faintly seen through walls. */
  figures = [];
  /** @type {Surfaces[]} Flat colour over a floor. */
  washes = [];
  /** @type {Lines[]} */
  lines = [];
  /** @type {Lines[]} Never cut, and faintly seen through walls. */
  routes = [];
  /** @type {Label[]} The most important first. */
  labels = [];
}

export class Renderer {
  #whenShadowsChange = onNewKey();

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {number} stud
   */
  constructor(canvas, stud) {
    const gl = canvas.getContext("webgl2");
    if (!gl) throw new Error("this browser has no WebGL 2");
    this.gl = gl;
    this.stud = stud;
    this.surface = new Program(gl, SURFACE);
    this.shadow = new Program(gl, SHADOW);
    this.line = new Program(gl, LINE);

    const depths = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, depths);
    gl.texStorage2D(gl.TEXTURE_2D, 1, gl.DEPTH_COMPONENT24, SHADOW_SIZE, SHADOW_SIZE);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
    this.shadowMap = gl.createFramebuffer();
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.shadowMap);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, depths, 0);
    gl.enable(gl.DEPTH_TEST);
    gl.enable(gl.BLEND);
    gl.blendFuncSeparate(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA, gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
  }

  /** @type {(frame: Frame, camera: Camera, cut: number) => void} */
  draw(frame, camera, cut) {
    const { gl, stud, surface, line } = this;
    const { eye, matrix, width, height } = camera.pose;
    const common = { eye, stud, cut: Math.min(cut, SKY), opacity: 1, lift: 0, screen: [width, height] };
    const lit = {
      ...common,
      ...this.#castShadows(frame, camera, common),
      camera: matrix,
      lit: 1,
      greyness: 0,
    };
    const flat = { ...lit, lit: 0, lift: 0.7 * stud + camera.distance / 1000 };

    const [across, down] = [width, height].map((length) => Math.round(length * devicePixelRatio));
    if (gl.canvas.width !== across || gl.canvas.height !== down) {
      Object.assign(gl.canvas, { width: across, height: down });
    }
    this.#begin(null, across, down);
    surface.draw(frame.solids, { ...lit, greyness: frame.isGreyed ? 0.75 : 0 });

    gl.depthMask(false);
    surface.draw(frame.washes, flat);
    line.draw(frame.lines, flat);
    gl.depthFunc(gl.GREATER);
    surface.draw(frame.figures, { ...flat, cut: SKY, opacity: 0.2 });
    line.draw(frame.routes, { ...flat, cut: SKY, opacity: 0.3 });
    gl.depthFunc(gl.LEQUAL);
    line.draw(frame.routes, { ...flat, cut: SKY });

    gl.depthMask(true);
    surface.draw(frame.figures, { ...lit, cut: SKY });
    gl.depthMask(false);
    surface.draw(frame.glass, { ...lit, lift: 0.05 * stud });
  }

  /** @type {(target: WebGLFramebuffer | null, width: number, height: number) => void} */
  #begin(target, width, height) {
    const { gl } = this;
    gl.bindFramebuffer(gl.FRAMEBUFFER, target);
    gl.viewport(0, 0, width, height);
    gl.depthMask(true);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
  }

  /**
   * The shadow map covers what is near the camera's target. It moves in steps, so most frames reuse it.
   * @param {Frame} frame
   * @param {Camera} camera
   * @param {import("#gl").Uniforms} common
   */
  #castShadows(frame, camera, common) {
    const reach = 1.5 ** Math.ceil(Math.log(camera.distance * 0.8) / Math.log(1.5));
    const [x, y, z] = camera.target.map((value) => (Math.round((value / reach) * 4) * reach) / 4);
    const [right, up, forward] = axesAlong(times(SUN, -1));
    const sunCamera = projection(
      [x, y, z],
      [
        [times(right, 1 / reach), 0],
        [times(up, 1 / reach), 0],
        [times(forward, 0.25 / reach), 0],
        [[0, 0, 0], 1],
      ],
    );
    this.#whenShadowsChange([x, y, z, reach, common.cut, frame.epoch].join(), () => {
      this.#begin(this.shadowMap, SHADOW_SIZE, SHADOW_SIZE);
      this.shadow.draw(frame.solids, { ...common, camera: sunCamera });
    });
    return { sunCamera, sun: SUN, texel: (2 * reach) / SHADOW_SIZE };
  }
}
